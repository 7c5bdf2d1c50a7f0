"""A load leaves its source as it found it, and no model is built where a load reads."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pytest

from harness.project import NO_DOWNLOADS, lauter_binary

APPLICATION = "create schema app; create table app.customers as select 1 as id, 'kept' as v"


@pytest.fixture
def erp(project, new_warehouse):
    """A database of the project's engine that it knows as `erp`, and as `admin` too."""
    warehouse = new_warehouse(project.engine)
    warehouse.query(APPLICATION)
    output = warehouse.output | {"schema": "app"}
    other_way = {"host": "localhost"}
    if project.engine == "duckdb":
        (project.root / "link.duckdb").symlink_to(output["path"])
        other_way = {"path": "link.duckdb"}
    project.profile({"erp": output, "admin": output | other_way, "beside": output | {"schema": "marts"}})
    project.write({"models/customers.sql": "select 2 as id"})
    return warehouse


def test_a_query_cannot_write(project, erp):
    erp.query("create sequence app.numbers")
    project.source({"sql": {"connection": "erp", "query": "select nextval('app.numbers') as id"}})
    assert "read-only" in project.refusal()
    project.warehouse.query("create sequence numbers")
    project.source({"sql": {"connection": "dev", "query": "select nextval('numbers') as id"}})
    assert "read-only" in project.refusal()


def test_a_file_is_read_beside_other_readers_and_never_removed(local, new_warehouse):
    shop = new_warehouse("duckdb")
    shop.query(APPLICATION)
    local.profile({"shop": shop.output}).source({"sql": {"connection": "shop", "table": "app.customers"}})
    with duckdb.connect(shop.output["path"], read_only=True, config=NO_DOWNLOADS):
        local.load()
    assert local.rows("id") == ["1"]
    Path(shop.output["path"]).write_bytes(b"")
    local.refusal()
    assert Path(shop.output["path"]).read_bytes() == b""


@pytest.mark.parametrize(
    "read",
    [
        {"table": "app.customers"},
        {"table": "customers"},
        {"query": 'with one as (select 1 as n) select c.* from one, "app"."customers" c'},
        {"query": "select * from (select 1 as id) one join (select * from APP.customers) c using (id)"},
    ],
)
def test_nothing_is_built_where_a_load_reads(project, erp, read):
    project.source({"sql": {"connection": "erp", **read}})
    for line in ("build --target erp", "run --target admin -s customers"):
        assert "allow_builds" in project.run(line, code=2).output
    assert erp.query("select * from app.customers") == [("1", "kept")]
    project.run("build --load")
    project.run("build --load --target beside")
    assert erp.query("select id from marts.customers union all select id from raw.items order by 1") == [
        ("1",),
        ("2",),
    ]


def test_the_target_may_be_read_under_another_name(project, erp):
    project.source({"sql": {"connection": "admin", "table": "customers"}}).run("build --load --target beside")
    assert erp.query("select v from raw.items") == [("kept",)]


def test_a_query_reads_where_its_session_looks(project):
    default = "public" if project.engine == "postgres" else "main"
    project.query("create table orders as select 1 as id, date '2025-01-01' as day")
    query = "select marts.id, extract(year from marts.day) as y from orders marts"
    project.source({"sql": {"connection": "dev", "query": query}}, mode="replace")
    project.write({"models/orders.sql": "select 2 as id"})
    project.profile(schema="marts").run("build --load")
    project.run("build --load")
    assert "allow_builds" in project.profile(schema=default).run("build", code=2).output
    assert project.query("select id from orders") == [("1",)]


def test_a_load_may_allow_building_beside_its_table(project, erp):
    project.source({"sql": {"connection": "erp", "table": "customers", "allow_builds": True}})
    project.write({"models/customers.sql": None, "models/other.sql": "select 2 as id"}).run(
        "build --target erp"
    )
    assert erp.query("select id from app.other") == [("2",)]


def test_no_load_fills_the_table_that_it_reads(project, erp):
    project.sources(
        {"customers": {"from": {"sql": {"connection": "erp", "table": "customers"}}}}, schema="app"
    )
    project.write({"models/customers.sql": None})
    assert "the very table" in project.run("load --target admin --take-over", code=2).output


def test_a_build_needs_no_secret_of_a_source(local):
    local.profile({"erp": {"type": "duckdb", "path": "{{ env_var('ERP_FILE') }}"}})
    local.source({"sql": {"connection": "erp", "table": "main.customers"}})
    local.write({"models/one.sql": "select 1 as id"}).run("build")
    assert local.statuses() == {"one": "success"}


WITH_CHILD = """
import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], stdout={stdout})
open("child", "w").write(f"{{child.pid}}\\n")
{then}
"""


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def child_has_ended(project):
    try:
        return " Z " in Path(f"/proc/{int((project.root / 'child').read_text())}/stat").read_text()
    except OSError:
        return True


@pytest.mark.parametrize(
    ("stdout", "then", "code"),
    [
        ("subprocess.DEVNULL", "print('{\"id\": 1}')", 0),
        ("None", "print('{\"id\": 1}')", 0),
        ("subprocess.DEVNULL", "sys.exit(3)", 1),
        ("None", "print('junk', flush=True); time.sleep(600)", 1),
    ],
)
def test_what_a_command_started_ends_with_the_load(local, stdout, then, code):
    local.script(WITH_CHILD.format(stdout=stdout, then=then)).load(code=code)
    wait_until(lambda: child_has_ended(local))


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_what_a_command_started(local, sent):
    local.script(WITH_CHILD.format(stdout="None", then="time.sleep(600)"))
    with subprocess.Popen([lauter_binary(), "load"], cwd=local.root, env=local.env) as load:
        wait_until(lambda: (local.root / "child").exists() and (local.root / "child").read_text())
        os.kill(load.pid, sent)
    wait_until(lambda: child_has_ended(local))


def test_rows_that_a_filter_prints_after_the_command_has_ended(local):
    local.source({"command": ["sh", "-c", """echo '{"id": 1}'; (sleep 0.3; echo '{"id": 2}') &"""]}).load()
    assert local.rows("id") == ["1", "2"]


def test_a_served_program_may_log_much_and_ends_whole(local, serve):
    def answer(_):
        wait_until((local.root / "logged").exists)
        return [{"id": 1}]

    then = f"""print("{serve(answer).url}", flush=True)
sys.stderr.write("log\\n" * 100_000)
open("logged", "w")
time.sleep(600)"""
    local.write({"tunnel.py": WITH_CHILD.format(stdout="None", then=then)})
    local.source({"http": {"url": "/rows", "serve": [sys.executable, "tunnel.py"]}}).load()
    assert local.rows("id") == ["1"]
    wait_until(lambda: child_has_ended(local))


def test_a_command_that_asks_at_the_terminal_fails_and_does_not_hang(local):
    local.source({"command": ["sh", "-c", "read password < /dev/tty"]})
    ours, theirs = os.openpty()
    # The leader of a new session takes the first terminal that it opens for its own.
    line = ["sh", "-c", 'exec "$0" load < "$1"', lauter_binary(), os.ttyname(theirs)]
    load = subprocess.run(
        line,
        cwd=local.root,
        env=local.env,
        capture_output=True,
        text=True,
        timeout=60,
        start_new_session=True,
        check=False,
    )
    os.close(ours)
    os.close(theirs)
    assert load.returncode == 1 and "at the terminal" in load.stdout
