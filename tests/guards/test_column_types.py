"""A change of a column's type alters no value, old or new."""

from decimal import Decimal

import pytest
from guards.conftest import model

# An old value, a new one of another type, and what the old one becomes; None if it cannot.
CHANGES = [
    ("1", "'x'::text", "1"),
    ("1", "2.5::decimal(9, 1)", "1.0"),
    ("'12'::text", "3", "12"),
    ("2.0::float8", "3", "2"),
    ("'2024-01-02'::date", "now()::timestamp", "2024-01-02 00:00:00"),
    ("'2024-01-02'::text", "now()::date", "2024-01-02"),
    ("'abc'::text", "3", None),
    ("'1.5'::text", "3", None),
    ("1.5::float8", "3", None),
    ("1.25::decimal(9, 2)", "2.5::decimal(9, 1)", None),
    ("3000000000", "3", None),
    ("9007199254740993", "1.5::float8", None),
    ("'2024-01-02 03:04:05'::timestamp", "now()::date", None),
]


@pytest.mark.parametrize(("has_views", "command"), [(False, "run"), (True, "run"), (False, "build --audit")])
def test_a_type_change_converts_the_old_values_or_changes_nothing(anywhere, has_views, command):
    for at, (old, new, _) in enumerate(CHANGES):
        first, later = f"1 as id, {old} as v", f"2 as id, {new} as v, 1 as added"
        sql = f'select {{{{ "{later}" if is_incremental() else "{first}" }}}}'
        anywhere.write({f"models/m{at}.sql": model(sql, on_schema_change="sync_all_columns")})
    anywhere.run("run")
    if has_views:
        anywhere.query(
            ";".join(f"create view main.v{at} as select v from main.m{at}" for at in range(len(CHANGES)))
        )
    before = [anywhere.rows(f"select * from main.m{at}") for at in range(len(CHANGES))]
    anywhere.run(command, code=1)
    statuses = anywhere.statuses()
    for at, (old, _, converted) in enumerate(CHANGES):
        assert statuses[f"m{at}"] == ("success" if converted else "error"), old
        if converted:
            assert anywhere.rows(f"select v from main.m{at} where id = 1") == [(converted,)]
        else:
            assert anywhere.rows(f"select * from main.m{at}") == before[at]


# The first run's value, a later run's, and both as the table then has them; None if the later run must fail.
LATER_VALUES = [
    ("10", "10.49", ["10.00", "10.49"]),
    ("10", "11.00", ["10", "11"]),
    ("1", "3000000000", ["1", "3000000000"]),
    ("1.25::decimal(9, 2)", "0.125::decimal(9, 3)", ["1.250", "0.125"]),
    ("1.5::decimal(2, 1)", "9.96::decimal(3, 2)", ["1.50", "9.96"]),
    ("1.5::decimal(2, 1)", "120", ["1.5", "120.0"]),
    ("2", "0.5::float8", ["2", "0.5"]),
    ("0.5::real", "0.123456789012::float8", ["0.5", "0.123456789012"]),
    ("0.5::float8", "0.1", ["0.5", "0.1"]),
    ("date '2024-01-02'", "timestamp '2024-01-03 04:05:06'", ["2024-01-02 00:00:00", "2024-01-03 04:05:06"]),
    ("date '2024-01-02'", "timestamp '2024-01-03 00:00:00'", ["2024-01-02", "2024-01-03"]),
    (
        "'2024-01-02 03:04:05'::timestamp(0)",
        "timestamp '2024-01-02 03:04:05.75'",
        ["2024-01-02 03:04:05", "2024-01-02 03:04:05.75"],
    ),
    ("'abc'::varchar(3)", "'abc  '::text", ["abc", "abc  "]),
    ("array[1]", "array[2.5]", ["1", "2.5"]),
    ("9007199254740993", "0.5::float8", None),
    ("0.5::float8", "9007199254740993", None),
    ("1", "'007'::text", None),
    ("1", "'1.5'::text", None),
    ("true", "2", None),
    ("date '2024-01-02'", "'2024-01-03 04:05:06'::text", None),
    ("time '03:04:05'", "timestamp '2024-01-03 04:05:06'", None),
    ("time '03:04:05'", "interval '30 hours'", None),
]


@pytest.mark.parametrize(
    ("on_change", "has_views", "command"),
    [("ignore", False, "run"), ("append_new_columns", True, "run"), ("ignore", False, "build --audit")],
)
def test_a_later_value_widens_its_column_or_changes_nothing(anywhere, on_change, has_views, command):
    tests = [
        {"name": f"m{at}", "columns": [{"name": "id", "tests": ["unique"]}]}
        for at in range(len(LATER_VALUES))
    ]
    anywhere.write({"models/tests.yml": {"models": tests}})
    for at, (old, new, _) in enumerate(LATER_VALUES):
        sql = f'select {{{{ "2 as id, {new}" if is_incremental() else "1 as id, {old}" }}}} as v'
        anywhere.write({f"models/m{at}.sql": model(sql, on_schema_change=on_change)})
    anywhere.run("run")
    if has_views:
        views = [f"create view main.v{at} as select v from main.m{at}" for at in range(len(LATER_VALUES))]
        anywhere.query(";".join(views))
    anywhere.run(command, code=1)
    statuses = anywhere.statuses()
    for at, (old, new, both) in enumerate(LATER_VALUES):
        assert statuses[f"m{at}"] == ("success" if both else "error"), (old, new)
        value = "v[1]" if old.startswith("array") else "v"
        stored = [text for (text,) in anywhere.rows(f"select {value}::text from main.m{at} order by id")]
        if both and both[0].replace(".", "").isdigit():
            assert [Decimal(text) for text in stored] == [Decimal(text) for text in both], (old, new)
        else:
            assert stored == both or (both is None and len(stored) == 1), (old, new)


def test_a_new_member_of_a_struct_is_kept(project):
    sql = "select {{ \"{'a': 2, 'b': 'x'}\" if is_incremental() else \"{'a': 1}\" }} as v"
    project.write({"models/m.sql": model(sql)}).run("run")
    project.run("run")
    assert project.query("select v.a, v.b from m order by 1") == [(1, None), (2, "x")]


def test_a_contract_decides_the_type_even_of_an_older_table(anywhere):
    def run(type_):
        columns = [{"name": "v", "data_type": type_}]
        config = {"contract": {"enforced": True}, "on_schema_change": "append_new_columns"}
        anywhere.write({"models/m.yml": {"models": [{"name": "m", "config": config, "columns": columns}]}})
        anywhere.write({"models/m.sql": model(f"select 0.6612::{type_} as v")}).run("run")

    run("decimal(9, 2)")
    run("decimal(9, 2)")
    run("decimal(12, 4)")
    assert anywhere.rows("select v from main.m order by v") == [("0.6600",), ("0.6600",), ("0.6612",)]


def test_duckdb_names_the_index_that_keeps_a_column_from_widening(project):
    sql = "select 1 as id, {{ 1.5 if is_incremental() else 1 }} as v"
    project.write({"models/m.sql": model(sql, indexes=[{"columns": ["id"]}])}).run("run")
    [(index,)] = project.query("select index_name from duckdb_indexes()")
    output = project.run("run", code=1).output
    assert "the column 'v'" in output and index in output
    project.query(f'drop index "{index}"')
    project.run("run")
    assert project.query("select v::text from m order by v") == [("1.0",), ("1.5",)]
