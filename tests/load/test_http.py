"""Rows from a service, which each test plays on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

RECORDS = [{"id": number} for number in range(5)]
IDS = ["0", "1", "2", "3", "4"]
TOKEN = "s3cret/+key"


@pytest.fixture
def serve():
    """Starts a server. `answer` gives a body, or a status, headers and a body, or None to hang up."""
    servers = []

    def start(answer):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                query = dict(parse_qsl(url.query))
                requests.append(
                    SimpleNamespace(path=url.path, query=query, headers=self.headers, at=time.monotonic())
                )
                reply = answer(requests[-1])
                if reply is None:
                    return
                status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
                data = (body if isinstance(body, str) else json.dumps(body)).encode()
                self.send_response(status)
                for name, value in ({"Content-Length": len(data)} | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *_):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        return SimpleNamespace(url=f"http://127.0.0.1:{servers[-1].server_port}", requests=requests)

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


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
        ({"error": "quota"}, 1, "nothing at 'rows'"),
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
    assert "has null at 'data'" in local.refusal()
    assert local.rows("id") == IDS


@pytest.mark.parametrize(
    ("paging", "warns"),
    [
        ({"next": "link.next"}, True),
        ({"page": "page", "more": "hasMore"}, True),
        ({"next": "links.next"}, False),
    ],
)
def test_a_paging_key_that_the_first_page_lacks_gets_a_warning(local, serve, paging, warns):
    server = serve(lambda _: {"data": RECORDS, "has_more": False, "links": {"next": None}})
    local.source({"http": {"url": server.url, "records": "data", "paging": paging}})
    assert ("taken for the only one" in local.load().stdout) == warns


@pytest.mark.parametrize("written", ["open+sesame%2f1", "open%20sesame/1"])
def test_a_secret_in_any_encoding_goes_to_no_other_host(local, serve, written):
    other = serve(lambda _: {"data": []})
    server = serve(lambda _: {"data": RECORDS, "next": f"{other.url}/?echo={written}"})
    http = {"url": server.url, "records": "data", "paging": {"next": "next"}, "params": {"key": "{env: KEY}"}}
    local.source({"http": http})
    assert "with a secret in the address" in local.refusal(env={"KEY": "open sesame/1"})
    assert other.requests == []
