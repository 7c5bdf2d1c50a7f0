"""Incremental strategies: the rows that a second run leaves."""

import pytest

OLD = [(1, "a", 10), (2, "a", 20), (3, "b", 30), (4, None, 40)]
NEW = [(2, "c", 21), (3, "b", 5), (5, None, 50)]
UPSERTED = [OLD[0], OLD[3], *NEW]
CUSTOM_STRATEGY = """
    {% macro get_incremental_large_sql(arg_dict) %}
      insert into {{ arg_dict.target_relation }} from {{ arg_dict.temp_relation }} where amount > 20
    {% endmacro %}
"""
MERGE = {"incremental_strategy": "merge", "unique_key": "id"}
OVERWRITE = {"incremental_strategy": "insert_overwrite"}

CASES = {
    "no_key": ({}, OLD + NEW),
    "append": ({"incremental_strategy": "append", "unique_key": "id"}, OLD + NEW),
    "keyed": ({"unique_key": "id"}, UPSERTED),
    "key_expression": ({"unique_key": "id // 2"}, [OLD[0], *NEW]),
    "composite_key": ({"unique_key": ["id", "part"]}, [OLD[0], OLD[1], OLD[3], *NEW]),
    "predicate_with_or": (
        {"unique_key": "id", "incremental_predicates": ["amount = 20 or amount = 10 -- small"]},
        [OLD[0], OLD[2], OLD[3], *NEW],
    ),
    "predicate_with_alias": (
        {"unique_key": ["id"], "predicates": ["DBT_INCREMENTAL_TARGET.amount > 20"]},
        [OLD[0], OLD[1], OLD[3], *NEW],
    ),
    "custom": ({"incremental_strategy": "large"}, [*OLD, NEW[0], NEW[2]]),
    "merged": (MERGE, UPSERTED),
    "merge_no_key": ({"incremental_strategy": "merge"}, OLD + NEW),
    "merge_composite": (MERGE | {"unique_key": ["id", "part"]}, [OLD[0], OLD[1], OLD[3], *NEW]),
    "merge_update": (MERGE | {"merge_update_columns": ["amount"]}, [OLD[0], OLD[3], (2, "a", 21), *NEW[1:]]),
    "merge_exclude": (MERGE | {"merge_exclude_columns": ["PART"]}, [OLD[0], OLD[3], (2, "a", 21), *NEW[1:]]),
    "merge_predicate": (
        MERGE | {"incremental_predicates": ["DBT_INTERNAL_DEST.amount > 20"]},
        [OLD[0], OLD[1], OLD[3], *NEW],
    ),
    "merge_conditions": (
        MERGE
        | {
            "merge_update_condition": "DBT_INTERNAL_SOURCE.amount > DBT_INTERNAL_DEST.amount",
            "merge_insert_condition": "DBT_INTERNAL_SOURCE.part is not null",
        },
        [OLD[0], NEW[0], OLD[2], OLD[3]],
    ),
    "merge_expressions": (
        MERGE | {"merge_update_set_expressions": {"amount": "DBT_INTERNAL_DEST.amount + 1000"}},
        [OLD[0], (2, "c", 1020), (3, "b", 1030), OLD[3], NEW[2]],
    ),
    "merge_using": (
        {"incremental_strategy": "merge", "merge_on_using_columns": ["id"], "merge_returning_columns": ["*"]},
        UPSERTED,
    ),
    "merge_clauses": (
        MERGE
        | {
            "merge_clauses": {
                "when_matched": [
                    {"action": "delete", "condition": ["DBT_INTERNAL_SOURCE.amount < 10"]},
                    {"action": "update", "mode": "star"},
                ],
                "when_not_matched": [
                    {"action": "update", "by": "source", "set_expressions": {"amount": "0"}},
                    {
                        "action": "insert",
                        "mode": "explicit",
                        "insert": {"columns": ["id"], "values": ["DBT_INTERNAL_SOURCE.id"]},
                    },
                ],
            }
        },
        [(1, "a", 0), NEW[0], (4, None, 0), (5, None, None)],
    ),
    "overwrite": (OVERWRITE | {"partition_by": "part"}, [OLD[0], OLD[1], *NEW]),
    "overwrite_list": (OVERWRITE | {"partition_by": ["part", "id > 4"]}, [OLD[0], OLD[1], OLD[3], *NEW]),
    "overwrite_listed": (OVERWRITE | {"partition_by": "part", "partitions": ["'a'"]}, NEW),
    "overwrite_range": (
        OVERWRITE | {"partition_by": {"field": "amount", "data_type": "int64", "range": {"interval": 15}}},
        [OLD[2], OLD[3], *NEW],
    ),
}

REFUSALS = {
    "unknown": ({"incremental_strategy": "nope"}, "nope"),
    "no_partitions": (OVERWRITE, "needs partition_by"),
    "both_lists": (MERGE | {"merge_update_columns": ["id"], "merge_exclude_columns": ["id"]}, "not both"),
    "wrong_type": (MERGE | {"merge_update_condition": 1}, "merge_update_condition must be text"),
    "bad_action": (MERGE | {"merge_clauses": {"when_matched": [{"action": "up"}]}}, "cannot make a merge"),
    "mixed": (
        MERGE | {"merge_clauses": {"when_matched": [{"action": "delete"}]}, "merge_update_columns": ["id"]},
        "cannot be combined with merge_clauses",
    ),
    "raises": (
        MERGE | {"merge_clauses": {"when_matched": [{"action": "error", "error_message": "it's there"}]}},
        "it's there",
    ),
}


def model(config, sql="select * from incoming -- all of it"):
    return "{{ config(materialized='incremental', **" + repr(config) + ") }}\n" + sql


def receive(project, rows):
    values = ", ".join(repr(row).replace("None", "null") for row in rows)
    project.query(f"create or replace table incoming as from (values {values}) as t(id, part, amount)")


def rows_of(project, name):
    return sorted(project.query(f'from "{name}"'), key=repr)


def run_twice(project, cases, code):
    project.write({f"models/{name}.sql": model(config) for name, (config, _) in cases.items()})
    receive(project, OLD)
    project.run("run")
    receive(project, NEW)
    project.run("run", code=code)


def test_strategies(project):
    project.write({"macros/strategy.sql": CUSTOM_STRATEGY})
    run_twice(project, CASES, code=0)
    expected = {name: sorted(rows, key=repr) for name, (_, rows) in CASES.items()}
    assert {name: rows_of(project, name) for name in CASES} == expected
    assert len(project.query("show tables")) == len(CASES) + 1


def test_bad_settings_change_nothing(project):
    run_twice(project, REFUSALS, code=1)
    for name, (_, message) in REFUSALS.items():
        assert message in project.results()[name]["message"]
        assert rows_of(project, name) == OLD


def test_full_refresh(project):
    sql = "select {{ is_incremental() }} as added"
    project.write(
        {"models/plain.sql": model({}, sql), "models/kept.sql": model({"full_refresh": False}, sql)}
    )
    project.run("run")
    project.run("run")
    assert rows_of(project, "plain") == [(False,), (True,)]
    project.run("run --full-refresh")
    assert rows_of(project, "plain") == [(False,)]
    assert rows_of(project, "kept") == [(False,), (True,), (True,)]


def test_overwriting_months(project):
    config = OVERWRITE | {"partition_by": {"field": "day", "granularity": "month"}}
    project.write({"models/m.sql": model(config, "select unnest({{ var('days') }})::date as day")})
    project.run("run", "--vars", "days: ['2024-01-05', '2024-02-05', '2024-02-06']")
    project.run("run", "--vars", "days: ['2024-02-20']")
    assert project.query("select day::text from m order by 1") == [("2024-01-05",), ("2024-02-20",)]


def test_schema_changes(project):
    modes = ["ignore", "fail", "append_new_columns", "sync_all_columns"]
    project.write({f"models/on_{mode}.sql": model({"on_schema_change": mode}) for mode in modes})
    project.query("create table incoming as select 1 as id, 'x' as gone")
    project.run("run")
    project.query("create or replace table incoming as select 2.25::double as id, 'y' as \"new one\"")
    project.run("run", code=1)

    assert "new one is new, gone is gone, id is now DOUBLE" in project.results()["on_fail"]["message"]
    assert project.statuses()["on_ignore"] == "error"
    assert rows_of(project, "on_fail") == rows_of(project, "on_ignore") == [(1, "x")]
    assert rows_of(project, "on_append_new_columns") == [(1, "x", None), (2.25, None, "y")]
    assert rows_of(project, "on_sync_all_columns") == [(1.0, None), (2.25, "y")]


def test_a_failed_run_drops_no_column(project):
    project.write({"models/m.sql": model({"on_schema_change": "sync_all_columns"}, "select 1 as a, 2 as b")})
    project.run("run")
    broken = {"on_schema_change": "sync_all_columns", "unique_key": "missing"}
    project.write({"models/m.sql": model(broken, "select 3 as a")})
    project.run("run", code=1)
    assert project.query("from m") == [(1, 2)]


def test_structs_are_one_column(project):
    project.write({"models/m.sql": model({"unique_key": "id"}, "select 1 as id, {'a': 1, 'b': 'x'} as s")})
    project.run("run")
    project.run("run")
    assert project.query("from m") == [(1, {"a": 1, "b": "x"})]


@pytest.mark.parametrize("zone", ["UTC", "Pacific/Auckland", "America/Los_Angeles"])
def test_microbatch_replaces_its_window(project, zone):
    times = {
        "dates": "(make_timestamp(2024, 1, d, h, 0, 0))::date",
        "naive": "make_timestamp(2024, 1, d, h, 0, 0)",
        "zoned": "make_timestamptz(2024, 1, d, h, 0, 0, 'UTC')",
    }
    batches = {"incremental_strategy": "microbatch", "event_time": "seen", "batch_size": "day"}
    project.profile(settings={"TimeZone": zone})
    for name, time in times.items():
        source = f"select d, {time} as seen from range(1, 4) days(d), (values (0), (23)) hours(h)"
        batched = "select *, {{ var('pass') }} as pass from {{ ref('" + name + "_in') }}"
        project.write(
            {
                f"models/{name}_in.sql": "{{ config(event_time='seen') }}" + source,
                f"models/{name}.sql": model(batches | {"begin": "2024-01-01"}, batched),
            }
        )
    project.run("run --event-time-start 2024-01-01 --event-time-end 2024-01-04 --vars 'pass: 1'")
    project.run("run --event-time-start 2024-01-02 --event-time-end 2024-01-03 --vars 'pass: 2'")
    for name in times:
        counts = project.query(f"select d, pass, count(*) from {name} group by all order by all")
        assert counts == [(1, 1, 2), (2, 2, 2), (3, 1, 2)]
