"""Runs the tests of web/tests in Chromium, on each way of publishing the site."""

import functools
import json
import os
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import REPOSITORY, Project
from harness.site import build_shop, serving

pytestmark = pytest.mark.heavy

SELECTORS = [
    "revenue",
    "+revenue",
    "1+revenue+",
    "stg_orders+1",
    "@broken",
    "tag:fin*",
    "staging",
    "test.marts.*",
    "models/marts",
    "path:models/*/b*.sql",
    "revenue.sql countries",
    "source:raw+,config.materialized:table",
    "source:test.raw.orders",
    "+exposure:board",
    "resource_type:snapshot",
    "package:this,access:protected,version:none",
    "*_[bo]r*",
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = build_shop(Project(tmp_path_factory.mktemp("site") / "project"))
    project.run("docs generate --static")
    return project


def run_in_chromium(suite, url, **variables):
    done = subprocess.run(
        ["node", "--test", "--test-reporter=spec", f"tests/{suite}.test.ts"],
        cwd=REPOSITORY / "web",
        env=os.environ | {"SITE_URL": url} | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("suite", ["essentials", "pages", "comfort"])
def test_served(shop, suite):
    with serving(shop) as url:
        run_in_chromium(suite, url)


def test_the_graph_selects_what_ls_does(shop):
    def listed(selector):
        flags = ["--exclude-resource-type", "test", "--output", "name", "--select", selector]
        return shop.run("--quiet", "ls", *flags).lines

    expected = {selector: listed(selector) for selector in SELECTORS}
    assert all(expected.values())
    with serving(shop) as url:
        run_in_chromium("graph", url, SELECTIONS=json.dumps(expected))


def test_a_large_project(project):
    columns = ", ".join(f"1 as column_{n}" for n in range(60))
    for n in range(70):
        project.write({f"models/early/early_{n}.sql": f"select {columns if n == 0 else '1 as id'}"})
        project.write({f"models/late/late_{n}.sql": f"select * from {{{{ ref('early_{n}') }}}}"})
    project.run("run --select +late_0")
    project.run("docs generate")
    with serving(project) as url:
        run_in_chromium("large", url)


def test_under_a_path_of_another_server(shop, tmp_path):
    for name in ("site_data", "assets"):
        shutil.copytree(shop.root / "target" / name, tmp_path / "team/docs" / name)
    shutil.copy(shop.root / "target/index.html", tmp_path / "team/docs")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        run_in_chromium("essentials", f"http://127.0.0.1:{server.server_port}/team/docs/")
        server.shutdown()


def test_opened_as_a_file(shop):
    run_in_chromium("essentials", (shop.root / "target/index.html").as_uri())


def test_the_one_file_alone(shop, tmp_path):
    shutil.copy(shop.root / "target/static_index.html", tmp_path / "docs.html")
    run_in_chromium("essentials", (tmp_path / "docs.html").as_uri())
