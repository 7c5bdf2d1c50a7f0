"""`--empty` and `--sample` spoil no incremental model, neither now nor for a later run."""

import datetime

import pytest
from guards.conftest import model

SOURCE = {
    "sources": [{"name": "raw", "schema": "main", "tables": [{"name": "t", "config": {"event_time": "at_"}}]}]
}
RAW = "{{ source('raw', 't') }}"
NEWER = "{% if is_incremental() %} where at_ > (select max(at_) from {{ this }}) {% endif %}"
FLAGS = ["--empty", "--sample '1 day'"]


@pytest.fixture
def events(anywhere):
    anywhere.query("""create table main.t as select n as id, now()::timestamp - n * interval '25 hours' as at_
        from generate_series(0, 2) as series (n)""")
    return anywhere.write({"models/s.yml": SOURCE})


def batched(project):
    begin = str(datetime.date.today() - datetime.timedelta(5))
    config = {"incremental_strategy": "microbatch", "event_time": "at_", "batch_size": "day", "begin": begin}
    key = {"unique_key": "id"} if project.engine == "postgres" else {}
    return model(f"select * from {RAW}", full_refresh=False, **config, **key)


@pytest.mark.parametrize("command", ["run", "run --full-refresh", "build --audit"])
@pytest.mark.parametrize("flag", FLAGS)
def test_the_rows_of_an_incremental_model_stay(events, command, flag):
    clear = "delete from {{ this }}"
    models = {
        "batched": batched(events),
        "counted": model(f"select 1 as id, count(*) as n from {RAW}", unique_key="id"),
        "hooked": model(f"select * from {RAW}", pre_hook=[clear, {"sql": clear, "transaction": False}]),
        "pruned": model(f"select * from {RAW}"),
    }
    tests = [{"name": name, "columns": [{"name": "id", "tests": ["unique"]}]} for name in models]
    events.write({f"models/{name}.sql": sql for name, sql in (models | {"hooked": models["pruned"]}).items()})
    events.write({"models/tests.yml": {"models": tests}}).run("run")
    before = {name: events.rows(f"select * from main.{name} order by id") for name in models}
    assert len(before["batched"]) == 3

    models["pruned"] = model(f"select * from {RAW}", post_hook=clear)
    events.write({f"models/{name}.sql": sql for name, sql in models.items()}).run(f"{command} {flag}")
    assert {name: events.rows(f"select * from main.{name} order by id") for name in models} == before


def test_its_sql_is_checked_and_its_readers_see_a_new_column(events):
    def run(select, code=0):
        sql = model(f"select {select} from {RAW}", on_schema_change="sync_all_columns")
        return events.write({"models/m.sql": sql}).run("run --empty", code=code)

    events.write({"models/m.sql": model(f"select * from {RAW}")}).run("run")
    assert "nonsense" in run("nonsense", code=1).output
    events.write({"models/reader.sql": "select twice from {{ ref('m') }}"})
    run("id, id * 2 as twice")
    assert events.rows("select count(at_), count(twice) from main.m") == [("3", "0")]


@pytest.mark.parametrize("command", ["run", "build --audit"])
@pytest.mark.parametrize("flag", FLAGS)
def test_a_table_that_such_a_run_made_is_built_in_full_by_the_next(events, command, flag):
    tests = [{"name": name, "columns": [{"name": "id", "tests": ["unique"]}]} for name in ("m", "batched")]
    events.write(
        {"models/m.sql": model(f"select * from {RAW} {NEWER}"), "models/batched.sql": batched(events)}
    )
    events.write({"models/tests.yml": {"models": tests}}).run(f"{command} {flag}")
    events.run(command)
    for name in ("m", "batched"):
        assert events.rows(f"select id from main.{name} order by id") == [("0",), ("1",), ("2",)]
    assert events.types("m__lauter_thin") == events.types("batched__lauter_thin") == {}


def test_rows_that_another_program_added_since_are_kept(events):
    events.write({"models/m.sql": model(f"select * from {RAW} {NEWER}")}).run("run --empty")
    events.query("insert into main.m values (9, '2020-01-01')")
    events.run("run")
    assert events.rows("select id from main.m order by id") == [("0",), ("1",), ("2",), ("9",)]


@pytest.mark.parametrize("kind", ["view", "table"])
def test_a_snapshot_does_not_record_a_model_that_was_thinned(events, kind):
    config = {"unique_key": "id", "strategy": "check", "check_cols": "all", "hard_deletes": "invalidate"}
    events.write(
        {
            "models/staged.sql": f"{{{{ config(materialized='{kind}') }}}} select * from {RAW}",
            "snapshots/s.yml": {"snapshots": [{"name": "s", "relation": "ref('staged')", "config": config}]},
        }
    ).run("build")
    events.run("build --empty")
    assert "error[thinned-input]" in events.run("snapshot", code=1).output
    events.run("build --select +s")
    events.run("snapshot")
    assert events.rows("select count(*), count(dbt_valid_to) from main.s") == [("3", "0")]


@pytest.mark.parametrize("command", ["run", "build --audit"])
def test_batches_are_not_replaced_from_a_model_that_was_thinned(events, command):
    events.write(
        {
            "models/staged.sql": f"{{{{ config(event_time='at_') }}}} select * from {RAW}",
            "models/m.sql": batched(events).replace(RAW, "{{ ref('staged') }}"),
        }
    ).run("run")
    events.run("run --empty")
    assert "error[thinned-input]" in events.run(f"{command} --select m", code=1).output
    assert events.rows("select count(*) from main.m") == [("3",)]
    events.run(f"{command} --select +m")
    events.run(f"{command} --select m")
    assert events.rows("select count(*) from main.m") == [("3",)]
