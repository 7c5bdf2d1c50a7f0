"""Rows from a service, which each test plays on loopback."""

import time

import pytest

RECORDS = [{"id": number} for number in range(5)]
IDS = ["0", "1", "2", "3", "4"]
TOKEN = "s3cret/+key"


def paged(request):
    """Two records a page, whatever is asked for, in every style at once."""
    query = request.query
    start = int(query.get("after", query.get("skip", 2 * int(query.get("page", 1)) - 2)))
    after = start + 2 if start + 2 < len(RECORDS) else None
    link = after and f"?after={after}"
    headers = {"Link": f'<?after=0>; rel="first", <{link}>; rel="next"'} if link else {}
    return (
        200,
        headers,
        {"data": {"rows": RECORDS[start : start + 2]}, "next": link, "meta": {"after": after}},
    )


@pytest.mark.parametrize(
    "paging",
    [
        None,
        {"next": "next"},
        {"cursor": "meta.after", "param": "after"},
        {"offset": "skip", "size": 9},
        {"page": "page"},
        {"cursor": {"path": "$.meta.after", "param": "after"}},
        {"type": "offset", "param": "skip", "limit": "take", "size": 2},
    ],
)
def test_paging(local, serve, paging):
    local.source(
        {"http": {"url": serve(paged).url + "/rows", "records": "data.rows", "paging": paging}}
    ).load()
    assert local.rows("id") == IDS


def test_each_item_has_its_own_cursor(project, serve):
    days = {"a/b": ["2024-01-09"], "c": ["2024-01-02"], "new": ["2020-01-01"]}
    service = serve(lambda request: [{"day": day} for day in days[request.path[1:].replace("%2F", "/")]])
    http = {
        "url": service.url + "/{item}",
        "params": {"since": "{cursor}", "all": True},
        "item_column": "name",
    }
    project.source({"http": http | {"for_each": ["a/b", "c"]}}, cursor="day").load()
    days["c"].append("2024-01-03")
    project.source({"http": http | {"for_each": list(days)}}, cursor="day").load()
    assert [request.query.get("since") for request in service.requests] == [
        None,
        None,
        "2024-01-09",
        "2024-01-02",
        None,
    ]
    assert service.requests[0].query == {"all": "true"}
    assert project.rows("name", "day") == [(name, day) for name in days for day in days[name]]


def test_it_backs_off_and_tries_again(local, serve):
    cut_short = (200, {"Content-Length": 99}, "[")
    replies = [None, cut_short, (503, {"Retry-After": 0}, ""), (429, {"Retry-After": 1}, ""), '[{"n": 0.10}]']
    service = serve(lambda _: replies.pop(0))
    local.source({"http": {"url": service.url}}).load()
    assert local.rows("n") == ["0.10"]
    assert service.requests[4].at - service.requests[3].at >= 1


@pytest.mark.parametrize(
    ("reply", "tries", "message"),
    [
        ((500, {"Retry-After": 0}, ""), 6, "gave up"),
        ((429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, ""), 1, "asks for a wait"),
        ((404, {}, ""), 1, "status 404"),
        ("<html>", 1, "not valid JSON"),
        ({"error": "quota"}, 1, "the error quota"),
        ({"message": "quota"}, 1, "nothing at 'rows'"),
        ({"rows": RECORDS}, 1, "repeat after page 2"),
    ],
)
def test_a_failed_page_loads_nothing(local, serve, reply, tries, message):
    service = serve(lambda request: {"rows": RECORDS} if request.query["page"] == "1" else reply)
    local.source({"http": {"url": service.url, "records": "rows", "paging": "page"}})
    assert message in local.refusal()
    assert len(service.requests) == 1 + tries
    assert local.types() == {}


def test_credentials_stay_with_their_host_and_out_of_logs(local, serve):
    other = serve(lambda request: {"rows": [{"id": 2}], "next": home.url + "/last"})
    pages = {
        "/": {"rows": [{"id": 1}], "next": "/moved"},
        "/moved": (302, {"Location": other.url}, ""),
        "/last": {"rows": []},
    }
    home = serve(lambda request: pages[request.path])
    secrets = {
        "headers": {"Authorization": {"env": "TOKEN", "prefix": "Bearer "}},
        "params": {"key": {"env": "TOKEN"}},
    }
    local.source({"http": {"url": home.url, "records": "rows", "paging": {"next": "next"}, **secrets}})
    assert "TOKEN is not set" in local.refusal()
    output = local.load(flags="--debug", env={"TOKEN": TOKEN}).output
    assert local.rows("id") == ["1", "2"]
    assert {(sent.headers["Authorization"], sent.query["key"]) for sent in home.requests} == {
        (f"Bearer {TOKEN}", TOKEN)
    }

    pages["/moved"] = (302, {"Location": f"{other.url}/{TOKEN}"}, "")
    output += local.load(flags="--debug", env={"TOKEN": TOKEN}, code=1).output
    assert "on another host" in output
    assert [(sent.headers["Authorization"], sent.query) for sent in other.requests] == [(None, {})]
    written = [
        path.read_text() for folder in ("logs", "target") for path in (local.root / folder).rglob("*.*")
    ]
    assert not any(
        "s3cret" in text for text in [output, *written, str(local.query("from raw._lauter_loads"))]
    )


@pytest.mark.parametrize("second", [False, True])
def test_null_records_beside_an_error_keep_the_old_rows(local, serve, second):
    failed = {"data": None, "errors": [{"message": "try later"}]}
    pages = {"1": {"data": RECORDS[:3]}, "2": {"data": RECORDS[3:]}, "3": {"data": None, "errors": []}}
    server = serve(lambda request: pages[request.query["page"]])
    local.source({"http": {"url": server.url, "records": "data", "paging": {"page": "page"}}}, mode="replace")
    local.load()
    pages |= {"2": failed} if second else {"1": {"data": None}}
    assert ("try later" if second else "has null at 'data'") in local.refusal()
    assert local.rows("id") == IDS


@pytest.mark.parametrize("written", ["open+sesame%2f1", "open%20sesame/1"])
def test_a_secret_in_any_encoding_goes_to_no_other_host(local, serve, written):
    other = serve(lambda _: {"data": []})
    server = serve(lambda _: {"data": RECORDS, "next": f"{other.url}/?echo={written}"})
    http = {"url": server.url, "records": "data", "paging": {"next": "next"}, "params": {"key": "{env: KEY}"}}
    local.source({"http": http})
    assert "with a secret in the address" in local.refusal(env={"KEY": "open sesame/1"})
    assert other.requests == []


@pytest.mark.parametrize(
    "error", [{"error": "busy"}, {"errors": [{"code": 7}]}, {"error": True}, {"error": 5}]
)
def test_an_answer_with_an_error_is_a_failure_beside_any_records(local, serve, error):
    service = serve(lambda _: {"rows": RECORDS} | error)
    local.source({"http": {"url": service.url, "records": "rows"}})
    assert "status 200 and the error" in local.refusal()
    assert local.types() == {}


@pytest.mark.parametrize("none", [None, False, 0, "", [], {}])
def test_an_answer_may_say_that_it_has_no_error(local, serve, none):
    service = serve(lambda _: {"rows": [{"id": 1, "error": "data"}], "error": none, "errors": none})
    local.source({"http": {"url": service.url, "records": "rows"}}).load()
    assert local.rows("id") == ["1"]


def test_the_records_may_be_called_errors(local, serve):
    local.source({"http": {"url": serve(lambda _: {"errors": RECORDS}).url, "records": "errors"}}).load()
    assert local.rows("id") == IDS


def test_an_error_that_echoes_a_secret_does_not_show_it(local, serve):
    service = serve(lambda _: (401, {}, '{"error": "no such key: s3cret\\/+key"}'))
    local.source({"http": {"url": service.url, "params": {"key": "{env: TOKEN}"}}})
    message = local.refusal(env={"TOKEN": TOKEN})
    assert "no such key" in message and "s3cret" not in message


@pytest.mark.parametrize(
    "limit",
    [
        (403, {"Retry-After": 0}, ""),
        (403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 0}, ""),
        (403, {}, {"message": "API rate limit exceeded"}),
        (200, {"Retry-After": 0}, {"error": "ratelimited"}),
    ],
)
def test_a_rate_limit_is_waited_for(local, serve, limit):
    replies = [limit, RECORDS]
    local.source({"http": {"url": serve(lambda _: replies.pop(0)).url}}).load()
    assert local.rows("id") == IDS


def test_no_request_comes_before_the_limit_is_reset(local, serve):
    reset = int(time.time()) + 2
    limit = (403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": reset}, "")
    service = serve(lambda _: limit if time.time() < reset else RECORDS)
    local.source({"http": {"url": service.url, "tries": 2}}).load()
    assert local.rows("id") == IDS


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((403, {"X-RateLimit-Remaining": 59}, {"message": "Forbidden"}), "check the credentials"),
        ((403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 4e9}, ""), "max_wait"),
        ((403, {}, {"message": "You have hit a secondary rate limit"}), "a wait of 60 seconds"),
    ],
)
def test_a_refusal_that_waiting_cannot_mend_is_not_repeated(local, serve, reply, message):
    service = serve(lambda _: reply)
    local.source({"http": {"url": service.url, "max_wait": 30}})
    assert message in local.refusal()
    assert len(service.requests) == 1
