import json

import pytest

SOURCES = {"sources": [{"name": "main", "tables": [{"name": "raw", "config": {"event_time": "happened"}}]}]}
THREE_DAYS = "--event-time-start 2024-01-01 --event-time-end 2024-01-04"


def model(project, select="*", begin="2024-01-01", **config):
    settings = {"materialized": "incremental", "incremental_strategy": "microbatch", "event_time": "happened"}
    settings |= {"batch_size": "day", "begin": begin} | config
    sql = f"{{{{ config(**{settings!r}) }}}} select {select} from {{{{ source('main', 'raw') }}}}"
    return project.write({"models/a.sql": sql, "models/s.yml": SOURCES})


def load(project, kind="timestamp"):
    project.query(f"create table raw (happened {kind}, n text)")
    for n, time in enumerate(["00:30", "23:30", "12:00"], start=1):
        project.query(f"insert into raw values ('2024-01-0{n} {time}:00+00', '{n}')")
    return project


def days(project, outcome):
    return [start[:10] for start, _end in project.results()["a"]["batch_results"][outcome]]


@pytest.mark.parametrize("kind", ["timestamp", "timestamptz", "date"])
@pytest.mark.parametrize("zone", ["UTC", "Pacific/Auckland", "America/Los_Angeles"])
def test_a_backfill_replaces_only_its_own_batches(project, kind, zone):
    model(load(project, kind)).profile(settings={"TimeZone": zone}).run(f"run {THREE_DAYS}")
    assert days(project, "successful") == ["2024-01-01", "2024-01-02", "2024-01-03"]

    project.query("update raw set n = n || '!'")
    project.run("run --event-time-start 2024-01-02 --event-time-end 2024-01-03")
    assert project.query("select n from a order by n") == [("1",), ("2!",), ("3",)]


def test_a_later_run_only_looks_back(project):
    load(project).query("update raw set happened = now() - interval 1 minute where n = '3'")
    model(project, batch_size="year", begin="2020-06-01", lookback=2).run("run")
    first = days(project, "successful")
    assert first[0] == "2020-01-01"
    project.run("run")
    assert days(project, "successful") == first[-3:]
    project.run("run --full-refresh")
    assert days(project, "successful") == first
    assert project.query("select count(*) from a") == [(3,)]


def test_each_batch_has_its_context_and_its_files(project):
    model(load(project), "*, '{{ model.batch.id if model.batch }}' as batch").run(f"run {THREE_DAYS}")
    assert project.query("select batch from a order by n") == [("20240101",), ("20240102",), ("20240103",)]
    assert "2024-01-02 00:00:00+00:00" in project.read("target/compiled/test/models/a/a_2024-01-02.sql")


def test_hooks_run_once_for_all_batches(project):
    load(project).query("create table calls (hook text)")
    hooks = {f"{when}_hook": f"insert into calls values ('{when}')" for when in ("pre", "post")}
    model(project, **hooks).run(f"run {THREE_DAYS}")
    assert project.query("select * from calls") == [("pre",), ("post",)]


@pytest.mark.parametrize("flags", ["", "--full-refresh"])
def test_retry_builds_only_the_failed_batches(project, flags):
    load(project).query("update raw set n = 'two' where n = '2'")
    model(project, "happened, n::integer as n").write({"models/b.sql": "select * from {{ ref('a') }}"})
    assert "models/a/a_2024-01-02.sql" in project.run(f"run {THREE_DAYS} {flags}", code=1).output
    assert project.statuses() == {"a": "partial success", "b": "skipped"}
    assert days(project, "failed") == ["2024-01-02"]

    project.query("update raw set n = '20'")
    project.run("retry")
    assert project.query("select n from b order by happened") == [(1,), (20,), (3,)]
    assert len(days(project, "successful")) == 3


def test_retry_builds_the_batches_that_were_due_at_the_failed_run(project):
    model(project, batch_size="year").run("run", code=1)
    results = project.artifact("run_results.json")
    results["metadata"]["invocation_started_at"] = "2024-06-01T00:00:00Z"
    load(project).write({"target/run_results.json": json.dumps(results)}).run("retry")
    assert days(project, "successful") == ["2024-01-01"]


def test_a_model_that_begins_in_the_future_gets_an_empty_table(project):
    model(load(project), begin="2999-01-01").run("run")
    assert project.query("select * from a") == []


def test_a_failed_first_batch_fails_them_all(project):
    model(load(project), "nope").run(f"run {THREE_DAYS}", code=1)
    assert project.statuses() == {"a": "error"}
    assert len(days(project, "failed")) == 3
    assert project.read("logs/dbt.log").count("of 3 for a") == 1
