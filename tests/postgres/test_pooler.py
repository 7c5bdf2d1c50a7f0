"""Through a real PgBouncer, which hands its server connections round in turn."""

import contextlib
import signal
import subprocess

import pytest
from faults.test_side_by_side import PATIENCE_S, SLEEPERS, stuck, wait_for

from harness.pgbouncer import running_pooler

pytestmark = pytest.mark.heavy

POOL_SIZE = 3
SESSION = """select current_user, current_setting('search_path'), current_setting('work_mem'),
    current_setting('statement_timeout'), current_setting('client_connection_check_interval'),
    current_setting('extra_float_digits'), current_setting('idle_in_transaction_session_timeout'),
    (select count(*) from pg_class where relnamespace = pg_my_temp_schema()),
    (select count(*) from pg_prepared_statements),
    (select count(*) from pg_locks where locktype = 'advisory')"""
WHO = "select current_user::text as who, current_setting('search_path') as path"


@pytest.fixture(scope="module", autouse=True)
def roles(server):
    server.query("create role pooled login noinherit in role builder")


@pytest.fixture
def pooled(project, request):
    """Logs in as `pooled`, who may only take the role `builder`. It has more threads than the pool."""
    settings = {"default_pool_size": POOL_SIZE, "server_round_robin": 1, "query_wait_timeout": PATIENCE_S}
    settings |= getattr(request, "param", {})
    with running_pooler(project.server, ["pooled", "builder"], **settings) as project.pooler:
        project.engine = "postgres"
        project.login = {"port": project.pooler.port, "user": "pooled", "role": "builder", "threads": 6}
        project.untouched = sessions_of_others(project)
        yield project.profile(**project.login)


def sessions_of_others(project):
    """What clients find on each of the pool's connections, which they hold all at once."""
    command = project.pooler.client(project.dbname, "pooled")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(subprocess.Popen(command, **pipes)) for _ in range(POOL_SIZE)]
        found = []
        for client in clients:
            print(f"begin; {SESSION};", file=client.stdin, flush=True)
            found.append(client.stdout.readline())
        for client in clients:
            client.communicate("commit;")
    assert all(line.startswith("pooled,") for line in found)
    return found


@pytest.mark.parametrize(
    "pooled",
    [{}, {"ignore_startup_parameters": "options"}, {"pool_mode": "session", "default_pool_size": 12}],
    indirect=True,
)
def test_the_role_and_the_search_path_hold_for_every_node_and_for_nobody_else(pooled):
    pooled.profile(**pooled.login, search_path='$user, Main, "Odd, one"')
    for number in range(12):
        pooled.table(
            f"m{number}", WHO, post_hook={"sql": f"insert into m{number} {WHO}", "transaction": False}
        )
    pooled.write({"seeds/s.csv": "id\n1\n"}).run("build")
    for number in range(12):
        assert pooled.query(f"select * from main.m{number}") == [("builder", '"$user", main, "Odd, one"')] * 2
    assert pooled.column("select distinct tableowner from pg_tables where schemaname = 'main'") == ["builder"]
    assert sessions_of_others(pooled) == pooled.untouched


def test_whatever_needs_a_temporary_table_works(pooled):
    given = [{"input": "ref('base')", "rows": [{"id": 2}]}]
    tests = [
        {"name": f"u{n}", "model": "kept", "given": given, "expect": {"rows": [{"id": 2}]}} for n in range(20)
    ]
    for test in tests:
        test["overrides"] = {"macros": {"is_incremental": False}}
    snapshot = {"name": "history", "relation": "ref('base')"}
    snapshot["config"] = {"strategy": "check", "check_cols": "all", "unique_key": "id"}
    pooled.table("base", "select {{ var('id') }} as id").write({"models/p.yml": {"unit_tests": tests}})
    pooled.table("kept", "select id from {{ ref('base') }}", materialized="incremental", unique_key="id")
    pooled.write({"snapshots/s.yml": {"snapshots": [snapshot]}})
    for number, flags in enumerate(["", "", "--audit"]):
        pooled.run(f"build --vars 'id: {number}' {flags}")
    assert pooled.column("select id from main.kept order by 1") == ["0", "1", "2"]
    assert pooled.column("select id from main.history order by 1") == ["0", "1", "2"]
    pooled.run("validate --vars 'id: 1'")
    pooled.run("drift --vars 'id: 1' --exit-code", code=1)
    pooled.run("docs generate --vars 'id: 1'")
    assert sessions_of_others(pooled) == pooled.untouched


@pytest.mark.parametrize("ending", ["select 1", "select 1 / 0", "commit; select 1 / 0", "selec"])
def test_what_hooks_leave_in_a_session_lasts_for_their_node_alone(pooled, ending):
    state = """set work_mem = '7MB'; set statement_timeout = '1h'; set search_path = reports;
        create temp table noted as select 5 as n; prepare p as select 1; select pg_advisory_lock(1); commit"""
    seen = (
        "select n, current_setting('work_mem') as memory, current_setting('search_path') as path from noted"
    )
    after = [f"insert into {{{{ this }}}} {seen}", ending]
    pooled.profile(**pooled.login, search_path="main")
    hooks = {"post_hook": [{"sql": sql, "transaction": False} for sql in after]}
    pooled.table("m", seen, pre_hook={"sql": state, "transaction": False}, **hooks)
    pooled.table("next", "select current_setting('work_mem') as memory -- {{ ref('m') }}")
    pooled.run("run --select m", code=int(ending != "select 1"))
    pooled.run("run --select next")
    assert pooled.query("select * from main.m") == [("5", "7MB", "reports")] * 2
    assert pooled.column("select * from main.next") == ["4MB"]
    assert sessions_of_others(pooled) == pooled.untouched


def test_transactions_in_a_hooks_own_sql_keep_their_meaning(pooled):
    script = r"""create table main.t (note text); begin; insert into main.t values ('undone'); rollback;
        start transaction; insert into main.t values (e'it\'s; commit;'); savepoint a;
        insert into main.t values ('undone'); rollback to a; commit and chain;
        create function main.f() returns text begin atomic select case when true then $x$; end;$x$ end; end;
        insert into main.t select main.f() || current_user; end"""
    pooled.configure({"on-run-start": [script]}).table("m", "select 1 as id").run("run")
    assert pooled.column("select * from main.t order by 1") == ["; end;builder", "it's; commit;"]


def test_a_commit_that_fails_changes_nothing_and_leaves_nothing(pooled):
    pooled.query("create table main.once (id int unique deferrable initially deferred)")
    noted = {"sql": "create temp table noted as select 1", "transaction": False}
    pooled.table("m", "select 1 as id", pre_hook=noted, post_hook="insert into main.once values (1), (1)")
    assert "duplicate key" in pooled.run("run", code=1).output
    assert pooled.relations() == {"once": "r"}
    assert sessions_of_others(pooled) == pooled.untouched


@pytest.mark.parametrize(
    "state", ["set work_mem = '7MB'", "create temp table noted as select 1", "select pg_advisory_lock(1)"]
)
def test_a_failure_within_the_commit_itself_leaves_nothing(pooled, state):
    # Such a cursor's rows are computed by the `commit`.
    failing = "declare c cursor with hold for select 1 / (n - 2) from generate_series(1, 3) as n"
    pooled.table("m", "select 1 as id", pre_hook={"sql": state, "transaction": False}, post_hook=failing)
    assert "division by zero" in pooled.run("run", code=1).output
    assert pooled.relations() == {}
    assert sessions_of_others(pooled) == pooled.untouched


def test_an_error_keeps_its_line(pooled):
    assert "models/m.sql:3:3" in pooled.table("m", "select 1,\n  nothing").run("run", code=1).output


def test_maintenance_runs_outside_a_transaction(pooled):
    pooled.query("create procedure main.p() language plpgsql as 'begin commit; end'")
    hooks = ["vacuum {{ this }}", "create index concurrently by_id on {{ this }} (id)", "call main.p()"]
    pooled.table("m", "select 1 as id", post_hook=[{"sql": sql, "transaction": False} for sql in hooks])
    pooled.profile(port=pooled.pooler.port).run("run")
    assert pooled.column("select indexname from pg_indexes where tablename = 'm'") == ["by_id"]


@pytest.mark.parametrize("pooled", [{}, {"pool_mode": "session"}], indirect=True)
def test_a_procedure_that_commits_has_the_role_and_leaves_it_to_nobody(pooled):
    note = "insert into calls values (current_user)"
    pooled.query(f"""create table main.calls (who text); create procedure main.p(inout n int) language plpgsql
        as 'begin {note}; commit; n := 6 / n; {note}; end'""")
    macro = "{% macro p(n) %}{{ print('got ' ~ run_query('call p(' ~ n ~ ');')[0][0]) }}{% endmacro %}"
    pooled.profile(**pooled.login, search_path="main").write({"macros/p.sql": macro})
    assert "got 3" in pooled.run("run-operation p --args 'n: 2'").output
    assert pooled.column("select * from main.calls") == ["builder"] * 2
    assert "division by zero" in pooled.run("run-operation p --args 'n: 0'", code=1).output
    assert pooled.column("select * from main.calls") == ["builder"] * 3
    assert sessions_of_others(pooled) == pooled.untouched


def test_loads_go_through(pooled):
    table = {
        "name": "t",
        "config": {"meta": {"lauter": {"load": {"from": {"files": "in/*.csv"}, "key": "id"}}}},
    }
    pooled.write({"models/s.yml": {"sources": [{"name": "raw", "tables": [table]}]}})
    for day in (1, 2):
        pooled.write({f"in/{day}.csv": f"id,v\n1,{day}\n{day + 1},0\n"}).run("load")
    assert pooled.query("select id, v from raw.t order by 1") == [("1", "2"), ("2", "0"), ("3", "0")]
    assert pooled.column("select distinct tableowner from pg_tables where schemaname = 'raw'") == ["builder"]
    assert sessions_of_others(pooled) == pooled.untouched


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_runs_take_turns_and_one_that_is_stopped_leaves_nothing(pooled, number):
    with stuck(pooled, "run") as first:
        assert f"process {first.pid}" in pooled.run("run --lock-timeout 0", code=2).output
        first.send_signal(number)
        first.wait(PATIENCE_S)
    wait_for(lambda: not pooled.query(SLEEPERS, user="postgres"))
    assert sessions_of_others(pooled) == pooled.untouched
    pooled.run("run")


def test_a_pool_that_is_too_small_is_named(project):
    with running_pooler(project.server, ["builder"], default_pool_size=1, query_wait_timeout=1) as pooler:
        project.profile(port=pooler.port).table("m", "select 1 as id")
        assert "give its pool one more than `threads`" in project.run("run", code=2).output
