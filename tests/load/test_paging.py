"""Paging gives every record once, or fails."""

import itertools

import pytest

BY_TOKEN = {"cursor": "next", "param": "at"}
NO_CONTENT = (204, {}, "")


def rows(*ids, **more):
    return {"rows": [{"id": number} for number in ids], **more}


@pytest.fixture
def play(local, serve):
    """Declares a load from a service that gives these answers in turn."""

    def declare(paging, answers):
        answers = iter(answers)
        service = serve(lambda _: next(answers))
        local.source({"http": {"url": service.url, "records": "rows", "paging": paging}})
        return service

    return declare


@pytest.mark.parametrize(
    ("paging", "answers"),
    [
        ({"offset": "skip", "total": "n"}, [rows(1, 2, n=4), rows(n=4)]),
        ({"offset": "skip", "total": "n"}, [rows(1, 2, n="4"), rows(n=0)]),
        ({"offset": "skip", "total": "n"}, [rows(1, 2, n=4), rows()]),
        ({"offset": "skip", "total": "n"}, [rows(1, 2, n=4), NO_CONTENT]),
        ({"offset": "skip", "total": "n"}, [rows(n=4)]),
        ({"offset": "skip", "total": "n", "more": "more"}, [rows(1, 2, n=4, more=False)]),
        ({"page": "page", "total": "n"}, [rows(1, n=3), rows(n=3)]),
        ({"page": "page", "total_records": "n"}, [rows(1, 2, n=3), rows(n=3)]),
        (BY_TOKEN | {"total": "n"}, [rows(1, n=3, next="a"), rows(2, n=3, next=None)]),
        ({"next": "next", "total_pages": "n"}, [rows(1, 2, 3, n=2, next=None)]),
    ],
)
def test_pages_that_end_before_their_total(local, play, paging, answers):
    play(paging, answers)
    assert "that the service states" in local.refusal()
    assert local.types() == {}


@pytest.mark.parametrize(
    ("paging", "answers"),
    [
        (BY_TOKEN, [rows(1, more=True)]),
        ({"offset": "skip"}, [rows(1, more=True), rows(more=True)]),
        ({"page": "page"}, [rows(1, more=True), rows()]),
        (BY_TOKEN, [rows(1, more=True, next="a"), NO_CONTENT]),
    ],
)
def test_pages_that_end_though_more_are_promised(local, play, paging, answers):
    play(paging | {"more": "more"}, answers)
    assert "more follow" in local.refusal()


@pytest.mark.parametrize(
    ("paging", "answers"),
    [
        ({"offset": "skip", "total": "n"}, [rows(1, n=3), rows(2, n=2)]),
        ({"offset": "skip", "total": "n"}, [rows(1, n=2), rows(2)]),
        ({"offset": "skip", "total": "n"}, [rows(1, 2, n=3), rows(n=2)]),
        ({"offset": "skip", "total": "n"}, [rows(1, n=-1), rows(2, n=None), rows()]),
        ({"offset": "skip", "total": "n", "start": 10}, [rows(1, 2, n=12), rows(n=12)]),
        ({"offset": "skip", "total_pages": "n"}, [rows(1, n=2), rows(2, n=2)]),
        ({"page": "page", "total_records": "n"}, [rows(1, 2, n=2)]),
        ({"page": "page", "more": "more"}, [rows(1, more=1), rows(more=1), rows(2, more=0)]),
        ({"page": "page", "more": "more"}, [rows(1, more=True), rows(2)]),
        ({"page": "page", "more": "misspelt"}, [rows(1, more=True), rows(2, more=False), rows()]),
        (BY_TOKEN, [rows(1, next="a"), rows(next="b"), rows(next="c"), rows(2)]),
        (BY_TOKEN, [rows(1, 2, next="a"), rows(next="a")]),
        (BY_TOKEN | {"total": "n"}, [rows(1, 2, next="a", n=2), rows(next="b", n=2)]),
        (BY_TOKEN, [rows(1, 2, status="ok", count=2, has_more=False)]),
        (BY_TOKEN | {"optional": True}, [rows(1, 2, next_sync="a")]),
    ],
)
def test_pages_that_are_complete(local, play, paging, answers):
    service = play(paging, answers)
    local.load()
    assert local.rows("id") == ["1", "2"]
    assert len(service.requests) == len(answers)


@pytest.mark.parametrize(
    "pages", [[(1, 2)], [(1,), (2,)], [(1, 2), (2, 1)]], ids=["same", "by turns", "shuffled"]
)
def test_the_same_records_under_ever_new_tokens(local, play, pages):
    service = play(BY_TOKEN, (rows(*ids, next=at) for at, ids in enumerate(itertools.cycle(pages), 1)))
    assert "repeat after page" in local.refusal()
    assert len(service.requests) <= 3


def test_endless_empty_pages(local, play):
    service = play(BY_TOKEN, (rows(next=at) for at in itertools.count(1)))
    assert "empty_pages" in local.refusal()
    assert len(service.requests) == 101


@pytest.mark.parametrize(
    ("paging", "page", "message"),
    [
        ({"next": "link.next"}, rows(1, links={"next": "?page=2"}), "'links.next' seems to lead"),
        (BY_TOKEN, rows(1, pageToken="a"), "'pageToken' seems to lead"),
        ({"offset": "skip", "total": "n"}, rows(1, count=1), "nothing at 'n'"),
        ({"offset": "skip", "total": "n"}, rows(1, n="1,234"), "'1,234' at 'n'"),
    ],
)
def test_a_misspelt_name_does_not_cut_the_paging_short(local, play, paging, page, message):
    play(paging, [page])
    assert message in local.refusal()


def test_json_lines_by_the_page(local, serve):
    pages = {"1": '{"id": 1}\n{"id": 2}\n', "2": '{"id": 3, "error": "a column"}\n', "3": ""}
    service = serve(
        lambda request: (200, {"Content-Type": "application/x-ndjson"}, pages[request.query["page"]])
    )
    local.source({"http": {"url": service.url, "paging": "page"}}).load()
    assert local.rows("id") == ["1", "2", "3"]


@pytest.mark.parametrize(
    "promise",
    [
        {"next": "?page=2"},
        {"links": {"next": {"href": "?page=2"}}},
        {"has_more": True},
        {"nextPageToken": "a"},
    ],
)
def test_without_paging_a_first_page_is_not_taken_for_all(local, play, promise):
    play(None, [rows(1, **promise)])
    assert "`paging` does not say how" in local.refusal()
    play({"optional": True}, [rows(1, **promise)])
    local.load()
    assert local.rows("id") == ["1"]


def test_without_paging_an_answer_may_say_that_it_is_all(local, play):
    play(None, [rows(1, next=None, has_more=False, next_update="2030-01-01", request_token="a")])
    local.load()
    assert local.rows("id") == ["1"]
