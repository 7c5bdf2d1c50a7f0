"""Two runs at once, and signals."""

import contextlib
import signal
import subprocess
import time

import duckdb
import pytest
from audit.marts import incremental, model, side_relations, with_test
from guards.excesses import FORKING, nested_loops

from harness import lauter_binary
from harness.project import NO_DOWNLOADS

PATIENCE_S = 60
on_postgres = pytest.mark.parametrize("anywhere", ["postgres"], indirect=True)
ENDLESS = {
    "duckdb": "select count(*) as id from range(1000000000000) t(n) where hash(n) = 1",
    "postgres": "select 1 as id from pg_sleep(1000)",
}
SLEEPERS = "select pid from pg_stat_activity where wait_event = 'PgSleep' and query like '%pg_sleep(1000)%'"


@contextlib.contextmanager
def started(project, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        [lauter_binary(), *arguments], cwd=project.root, env=project.env, **pipes
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def read_up_to(process, text):
    assert any(text in line for line in process.stdout)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextlib.contextmanager
def stuck(project, *arguments):
    """A run in the middle of the model `slow`, which is quick for any other."""
    sql = f"{{% if var('stuck', false) %}}{ENDLESS[project.engine]}{{% else %}}select 1 as id{{% endif %}}"
    project.write({"models/slow.sql": model(sql, materialized="table")})
    with started(project, *arguments, "--vars", "stuck: true") as process:
        read_up_to(process, "START table model main.slow")
        wait_for(lambda: project.engine != "postgres" or project.query(SLEEPERS, user="postgres"))
        yield process


def test_a_second_run_names_the_first_and_a_dead_one_leaves_no_lock(anywhere):
    with stuck(anywhere, "run") as first:
        output = anywhere.run("run --lock-timeout 0", code=2).output
        assert "error[run-in-progress]" in output
        assert f"process {first.pid} " in output
    anywhere.run("run")
    assert anywhere.rows("select * from main.slow") == [("1",)]
    assert not list(anywhere.root.glob("*lock"))


def test_a_second_run_takes_its_turn(anywhere):
    with stuck(anywhere, "run") as first, started(anywhere, "run", "--lock-timeout", "600") as second:
        read_up_to(second, "Waiting, as another run")
        first.terminate()
        assert second.wait(PATIENCE_S) == 0


def test_a_run_that_is_interrupted_while_it_waits_can_be_retried(anywhere):
    with stuck(anywhere, "run"), started(anywhere, "run", "--lock-timeout", "600") as second:
        read_up_to(second, "Waiting, as another run")
        second.terminate()
        assert second.wait(PATIENCE_S) == 2
    anywhere.run("retry")
    assert anywhere.statuses() == {"slow": "success"}


@on_postgres
@pytest.mark.parametrize(("count", "code"), [(1, 0), (501, 2)])
def test_other_relations_stay_free_unless_a_run_has_very_many(anywhere, count, code):
    below = {f"models/m{n}.sql": "select * from {{ ref('slow') }}" for n in range(count)}
    anywhere.write(below | {"models/other.sql": "select 1 as id"})
    with stuck(anywhere, "run", "--select", "slow+"):
        anywhere.run("run --select other --lock-timeout 0", code=code)


@on_postgres
def test_a_run_that_loses_its_claim_to_another_stops(anywhere):
    with stuck(anywhere, "run") as first:
        keeper = f"select pid from pg_stat_activity where application_name like 'lauter {first.pid} %'"
        with subprocess.Popen(
            anywhere.server.client(anywhere.dbname), stdin=subprocess.PIPE, text=True
        ) as rival:
            rival.stdin.write("select pg_advisory_lock(hashtextextended('lauter main.slow', 0));\n")
            rival.stdin.flush()
            wait_for(lambda: anywhere.query("select 1 from pg_locks where not granted"))
            anywhere.query(f"select pg_terminate_backend(({keeper}))")
            read_up_to(first, "Stopping, as the connection that kept other runs away was lost")
            assert first.wait(PATIENCE_S) == 2
    assert anywhere.statuses() == {"slow": "skipped"}


@on_postgres
@pytest.mark.parametrize("flags", [[], ["--audit"]])
def test_overlapping_snapshots_leave_one_open_row_for_each_key(anywhere, flags):
    query = model(
        "select id, label from main.raw, pg_sleep(0.2)", unique_key="id", strategy="check", check_cols="all"
    )
    anywhere.write(
        {
            "snapshots/s.sql": f"{{% snapshot s %}}{query}{{% endsnapshot %}}",
            "snapshots/s.yml": with_test("s", section="snapshots", test="not_null"),
        }
    )
    anywhere.query("create table main.raw as select id, 'a' as label from generate_series(1, 100) id")
    for versions in (100, 200):
        with started(anywhere, "build", *flags) as one, started(anywhere, "build", *flags) as other:
            outputs = one.stdout.read() + other.stdout.read()
            assert (one.wait(), other.wait()) == (0, 0), outputs
        counts = (
            "select count(*), count(*) filter (where dbt_valid_to is null), count(distinct id) from main.s"
        )
        assert anywhere.query(counts) == [(str(versions), "100", "100")]
        anywhere.query("update main.raw set label = 'b'")


def test_a_file_that_another_program_has_is_waited_for(project):
    project.write({"models/a.sql": "select 1 as id"})
    with duckdb.connect(str(project.database), config=NO_DOWNLOADS) as other, started(project, "run") as run:
        wait_for(lambda: list(project.root.glob("*lock")))
        time.sleep(0.5)
        other.close()
        assert run.wait(PATIENCE_S) == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_query_and_retry_runs_the_rest(anywhere, number):
    anywhere.write(
        {
            "models/done.sql": model("select 1 as id", materialized="table"),
            "models/held.sql": "select * from {{ ref('done') }} -- {{ config(materialized='table') }}",
            "models/p.yml": with_test("done", "held", column="id"),
            "tests/joint.sql": "select * from {{ ref('held') }} except select * from {{ ref('slow') }}",
        }
    )
    with stuck(anywhere, "build", "--audit") as process:
        wait_for(lambda: "PASS test unique_held_id" in anywhere.read("logs/dbt.log"))
        process.send_signal(number)
        assert process.wait(PATIENCE_S) == 2
    assert anywhere.engine != "postgres" or anywhere.query(SLEEPERS) == []
    assert [anywhere.statuses()[name] for name in ("done", "held", "slow")] == [
        "success",
        "skipped",
        "skipped",
    ]

    anywhere.run("retry --vars 'stuck: false'")
    assert sorted(anywhere.statuses()) == ["held", "joint", "slow", "unique_held_id"]
    assert side_relations(anywhere) == []


@pytest.mark.parametrize("template", [nested_loops("{% set c = b ~ 'x' %}"), FORKING])
def test_a_signal_stops_a_template_that_runs_on(project, template):
    project.write({"models/m.sql": f"{{% if execute %}}{{{{ print('rendering') }}}}{template}{{% endif %}}"})
    with started(project, "run") as process:
        read_up_to(process, "rendering")
        process.terminate()
        assert process.wait(PATIENCE_S) == 2
    assert project.statuses() == {"m": "skipped"}
    assert "pass the limit" not in project.read("logs/dbt.log")


@pytest.mark.parametrize("flags", ["", "--audit"])
def test_a_microbatch_model_that_is_killed_in_its_first_build_gets_no_gap(anywhere, flags):
    first_year = time.gmtime().tm_year - 4
    sql = f"""select cast('{{{{ model.batch.event_time_start.date() if model.batch }}}}' as date) as day
        {{% if var('stuck', false) and model.batch and model.batch.id == '{first_year + 1}' %}}
        from ({ENDLESS[anywhere.engine]}) endless {{% endif %}}"""
    config = incremental("microbatch", event_time="day", begin=f"{first_year}-01-01", batch_size="year")
    key = {"unique_key": "day"} if anywhere.engine == "postgres" else {}
    anywhere.write(
        {"models/days.sql": model(sql, **config | key), "models/p.yml": with_test("days", column="day")}
    )
    with started(anywhere, "build", "--vars", "stuck: true") as process:
        read_up_to(process, "batch 1 of")
    anywhere.run(f"build {flags}")
    assert anywhere.rows("select count(*) from main.days") == [("5",)]
    assert side_relations(anywhere) == []
