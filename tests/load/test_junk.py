"""What a failed source sends in the place of data never gets into the table."""

import pytest

WEB_PAGE = "<html>Session expired</html>\n<p>Log in again</p>\n"
MESSAGE = {"message": "rate limit"}


@pytest.mark.parametrize("load", [{"mode": "replace"}, {"mode": "append"}, {"key": "id", "bad_rows": "keep"}])
def test_a_file_that_shares_no_column_with_the_table(project, load):
    project.source(
        {"files": "landing/**/*", "options": {"filename": True, "hive_partitioning": True}}, **load
    )
    project.load({"day=1/a.csv": "id,v\n1,2\n"})
    before = project.types(), project.rows()
    for name, junk in [
        ("b.csv", WEB_PAGE),
        ("b.csv", "Try again later\n"),
        ("b.json", [MESSAGE]),
        ("b.json", "{}"),
    ]:
        assert name in project.refusal({f"day=2/{name}": junk})
        assert (project.types(), project.rows()) == before
        project.write({f"landing/day=2/{name}": None})


@pytest.mark.parametrize("files", [{"a.csv": WEB_PAGE}, {"a.csv": "id\n1\n", "b.json": [MESSAGE]}])
def test_junk_in_the_first_load(local, files):
    local.source()
    assert list(files)[-1] in local.refusal(files)
    assert local.types() == {}


def test_a_message_among_the_records_of_a_program(local):
    local.script("print(open('out').read())", mode="replace").write({"out": '{"id": 1}\n{"id": 2}'}).load()
    local.write({"out": '{"id": 1}\n{"message": "rate limit"}'})
    assert ":2 shares no column" in local.refusal()
    assert local.rows() == [("1",), ("2",)]
    local.write({"out": '{"id": 1}\n{"id": null, "message": "kept"}'}).load()
    assert local.rows() == [(None, "kept"), ("1", None)]


def test_a_message_in_the_place_of_a_page(local, serve):
    pages = {"1": [{"id": 1}], "2": MESSAGE, "3": []}
    service = serve(lambda request: pages[request.query["page"]])
    local.source(
        {"http": {"url": service.url + "/{item}", "for_each": "a", "item_column": "of", "paging": "page"}}
    )
    assert "(page 2) shares no column" in local.refusal()


def test_declaring_a_column_lets_other_rows_in(local):
    local.source().load({"a.csv": "id\n1\n"})
    assert "`columns`" in local.refusal({"b.csv": "code\nx\n"})
    local.source(columns={"code": "text"}).load()
    assert local.rows() == [(None, "x"), ("1", None)]


@pytest.mark.parametrize("nothing", [{"rows": []}, {"rows": None}, (204, {}, "")])
def test_replace_empties_a_table_only_if_allowed(local, serve, nothing):
    replies = [{"rows": [{"id": 1}]}, nothing, nothing]
    origin = {"http": {"url": serve(lambda _: replies.pop(0)).url, "records": "rows"}}
    local.source(origin, mode="replace").load()
    local.refusal()
    assert local.rows("id") == ["1"]
    local.source(origin, mode="replace", allow_empty=True).load()
    assert local.rows("id") == []
