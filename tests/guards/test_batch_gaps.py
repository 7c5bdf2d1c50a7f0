"""A microbatch model has no gap after a pause or a failure."""

import datetime

import pytest
from guards.conftest import model

TODAY = datetime.datetime.now(datetime.UTC).date()
SOURCE = {
    "sources": [{"name": "raw", "schema": "main", "tables": [{"name": "t", "config": {"event_time": "at_"}}]}]
}


def day(days_ago):
    return TODAY - datetime.timedelta(days_ago)


def add(project, *days_ago, n=None, time="00:00:02"):
    rows = ", ".join(f"('{n or ago}', timestamp '{day(ago)} {time}')" for ago in days_ago)
    project.query(f"insert into main.t values {rows}")


def window(first, last):
    return f"run --event-time-start {day(first)} --event-time-end {day(last - 1)}"


def stored(project):
    return [int(n) for (n,) in project.rows("select n from main.m order by n")]


def batch_count(project):
    return len(project.results()["m"]["batch_results"]["successful"])


@pytest.fixture
def daily(anywhere):
    anywhere.query("create table main.t (n text, at_ timestamp)")
    config = {
        "incremental_strategy": "microbatch",
        "event_time": "at_",
        "batch_size": "day",
        "begin": str(day(12)),
    }
    key = {"unique_key": "n"} if anywhere.engine == "postgres" else {}
    sql = model("select n::integer as n, at_ from {{ source('raw', 't') }}", **config, **key)
    tests = {"models": [{"name": "m", "columns": [{"name": "n", "tests": ["unique"]}]}]}
    return anywhere.write({"models/m.sql": sql, "models/s.yml": SOURCE | tests})


@pytest.mark.parametrize("command", ["run", "build --audit"])
def test_a_pause_is_made_up_with_the_late_rows_of_its_first_day(daily, command):
    add(daily, 6, 5)
    daily.run(window(6, 5))
    add(daily, 4, 2, 0)
    add(daily, 5, n=50, time="00:00:01")
    daily.run(command)
    assert stored(daily) == [0, 2, 4, 5, 6, 50] and batch_count(daily) == 6
    daily.run(command)
    assert batch_count(daily) == 2 and daily.types("m__lauter_begun") == {}


def test_without_a_lookback_the_last_batch_is_still_completed(daily):
    daily.write(
        {"models/m.sql": daily.read("models/m.sql").replace("batch_size=", "lookback=0, batch_size=")}
    )
    add(daily, 1)
    daily.run(window(1, 1))
    add(daily, 1, n=10, time="23:00:00")
    daily.run("run")
    assert stored(daily) == [1, 10]


def test_rows_that_the_source_has_dropped_meanwhile_are_kept(daily):
    add(daily, 6, 5)
    daily.run(window(6, 5))
    daily.query("delete from main.t")
    add(daily, 3, 0)
    daily.run("run")
    assert stored(daily) == [0, 3, 5, 6]


def test_a_backfill_of_later_days_does_not_hide_the_gap(daily):
    add(daily, 6, 4, 1, 0)
    daily.run(window(6, 6))
    daily.run(window(1, 0))
    daily.run("run")
    assert stored(daily) == [0, 1, 4, 6]


def test_a_failed_batch_is_tried_until_it_is_built(daily):
    add(daily, 12, 0)
    add(daily, 4, n="four")
    daily.run("run", code=1)
    daily.run("run", code=1)
    daily.query("update main.t set n = '4' where n = 'four'")
    daily.run("run")
    assert stored(daily) == [0, 4, 12] and daily.types("m__lauter_begun") == {}


def test_quiet_days_are_not_built_again_and_again(daily):
    add(daily, 12)
    daily.run("run")
    daily.run("run")
    assert batch_count(daily) == 2
    add(daily, 0)
    daily.run("run")
    assert stored(daily) == [0, 12] and daily.types("m__lauter_begun") == {}


def test_the_mark_of_an_unfinished_first_build_in_its_first_form_starts_from_begin(daily):
    add(daily, 12, 0)
    daily.run(window(0, 0))
    daily.query("create view main.m__lauter_begun as select 1 as begun")
    daily.run("run")
    assert stored(daily) == [0, 12]


def test_models_that_ignore_the_event_times_are_named(daily):
    daily.write({"models/other.sql": model("select 1 as id"), "models/plain.sql": "select 1 as id"})
    assert "are ignored by other\n" in daily.run(window(1, 1)).output
    assert "are ignored by plain\n" in daily.run(window(1, 1) + " --select plain").output
    assert "ignored" not in daily.run(window(1, 1) + " --select m plain").output
