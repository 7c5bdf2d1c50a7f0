"""What real projects rely on dbt to do, though nothing in them says so."""

import pytest


def table(sql):
    return "{{ config(materialized='table') }} " + sql


def test_a_shallower_node_is_built_before_one_that_reads_it_without_ref(anywhere):
    unit_test = {"name": "u", "model": "lookup", "given": [], "expect": {"rows": [{"one": 1}]}}
    anywhere.write(
        {
            "models/first.sql": table("select 1 as id"),
            "models/second.sql": table("select l.n from {{ ref('first') }}, main.lookup as l"),
            "models/third.sql": table("select * from {{ ref('second') }}"),
            "models/lookup.sql": table("select {{ var('n') }} as n, 1 as one"),
            "models/u.yml": {"unit_tests": [unit_test]},
        }
    )
    for n, command in enumerate(["build", "run", "build"]):
        anywhere.run(f"{command} --threads 1 --vars 'n: {n}'")
        assert anywhere.rows("select n from main.third") == [(str(n),)]


@pytest.mark.parametrize("command", ["run", "build --audit"])
@pytest.mark.parametrize("kind", ["view", "table", "incremental"])
def test_what_an_interrupted_dbt_left_is_dropped(anywhere, kind, command):
    tests = {"models": [{"name": "m", "columns": [{"name": "id", "tests": ["not_null"]}]}]}
    anywhere.write(
        {"models/m.sql": f"{{{{ config(materialized='{kind}') }}}} select 1 as id", "models/m.yml": tests}
    )
    for _ in range(2):
        anywhere.query("""create view main.m__dbt_backup as select 0 as id;
            create table main.m__dbt_tmp as select 0 as id""")
        anywhere.run(command)
        assert anywhere.rows(
            "select table_name from information_schema.tables where table_schema = 'main'"
        ) == [("m",)]


# The model's value, and an expected value that its type would make the same.
ROUNDED = [
    ("0.66::decimal(12, 2)", 0.6612),
    ("0.66::decimal(12, 2)", "0.6612"),
    ("0::decimal(12, 2)", 1e-7),
    ("2", 1.5),
    ("1234567.89::real", 1234567.89),
    ("date '2024-01-02'", "2024-01-02 10:00:00"),
    ("'2024-01-02 10:00:00'::timestamp(0)", "2024-01-02 10:00:00.25"),
    ("'ab'::char(2)", "abc"),
]
EXACT = [
    ("0.66::decimal(12, 2)", "0.6600"),
    ("2", 2.0),
    ("0.1::real", 0.1),
    ("25000000::real", 25000000),
    ("date '2024-01-02'", "2024-01-02 00:00:00"),
    ("'ab'::char(2)", "ab"),
]


def test_a_unit_test_compares_what_was_expected_as_written(anywhere):
    cases = dict(enumerate(ROUNDED + EXACT))
    tests = [
        {"name": f"u{at}", "model": f"m{at}", "given": [], "expect": {"rows": [{"v": expected}]}}
        for at, (_, expected) in cases.items()
    ]
    anywhere.write({f"models/m{at}.sql": f"select {value} as v" for at, (value, _) in cases.items()})
    output = anywhere.write({"models/u.yml": {"unit_tests": tests}}).run("test", code=1).output
    statuses = anywhere.statuses()
    assert [statuses[f"m{at}.u{at}"] for at in cases] == ["fail"] * len(ROUNDED) + ["pass"] * len(EXACT)
    assert "0.6612" in output


def test_an_expected_time_of_day_keeps_its_fraction(anywhere):
    type_ = "time(0)" if anywhere.engine == "postgres" else "time"
    test = {"name": "u", "model": "m", "given": [], "expect": {"rows": [{"v": "10:00:00.25"}]}}
    anywhere.write(
        {"models/m.sql": f"select '10:00:00'::{type_} as v", "models/u.yml": {"unit_tests": [test]}}
    )
    anywhere.run("test", code=1)
    assert anywhere.statuses() == {"m.u": "fail"}
