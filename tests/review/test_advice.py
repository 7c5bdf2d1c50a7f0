"""`lauter validate`: layer rules and warnings."""

import pytest

INCREMENTAL = "{{ config(materialized='incremental', unique_key='id') }}\n"


@pytest.fixture
def layered(duck):
    duck.sql("create schema raw; create table raw.t (id integer, seen timestamp)")
    return duck.write(
        {
            "models/p.yml": {
                "sources": [{"name": "raw", "tables": [{"name": "t"}]}],
                "models": [{"name": "report", "columns": [{"name": "id", "data_tests": ["unique"]}]}],
            },
            "models/staging/stg.sql": "select * from {{ source('raw', 't') }}",
            "models/middle/mid.sql": "select * from {{ ref('stg') }}",
            "models/marts/report.sql": "select * from {{ ref('mid') }}",
        }
    )


def declare(project, layers):
    marts = {"+meta": {"lauter": {"audit": False}}}
    return project.configure(models={"test": {"+meta": {"lauter": {"layers": layers}}, "marts": marts}})


def found(report, kind="warnings"):
    return [(one["code"], f"{one['path']}:{one['line']}") for one in report[kind]]


def test_each_layer_reads_only_the_one_below(layered):
    declare(layered, ["staging", "middle", "marts"]).run("validate --strict")
    layered.write(
        {
            "models/marts/report.sql": "select stg.id\nfrom {{ ref('stg') }},\n{{ source('raw', 't') }}",
            "models/stray.sql": "select * from {{ source('raw', 't') }}",
        }
    )
    assert found(layered.report("validate", code=1), "errors") == [
        ("layer-rule", place)
        for place in ("models/marts/report.sql:2", "models/marts/report.sql:3", "models/stray.sql:1")
    ]
    only_sources = {"first": {"select": "path:models/staging stray", "reads": ["sources"]}}
    [error] = declare(layered, only_sources).report("validate", code=1)["errors"]
    assert error["message"] == "'report' reads the source 'raw.t', which only first may do"


@pytest.mark.parametrize("rules", ["staging", {"a": {"read": []}}, {"a": {"reads": ["b"]}}, [["a"]]])
def test_rules_that_make_no_sense_are_refused(layered, rules):
    error = declare(layered, rules).run("validate", code=2).stderr
    assert "`meta.lauter.layers`" in error and "dbt_project.yml:" in error


def test_warnings_fail_only_a_strict_run(layered):
    def incremental(items="*", condition="true", ctes=""):
        return (
            f"{INCREMENTAL}{ctes} select {items} from {{{{ ref('stg') }}}}\n"
            f"{{% if is_incremental() %}} where {condition} {{% endif %}}"
        )

    latest = "(select max(seen) from {{ this }})"
    mark = "{% if is_incremental() %} with m as (select max(seen) as top from {{ this }}) {% endif %}"
    layered.write(
        {
            "models/a.sql": "with c as (select 1) select t.id from c,\nraw.t, information_schema.tables",
            "models/b.sql": incremental(items="id, row_number() over (order by seen) as n"),
            "models/c.sql": incremental(condition=f"seen > {latest}"),
            "models/d.sql": incremental(condition="(select top from m) <= seen", ctes=mark),
            "models/looks_back.sql": incremental(condition=f"seen > {latest} - interval '3 days'"),
            "models/not_incremental.sql": "select row_number() over () as n from {{ ref('stg') }}",
            "models/marts/e.sql": "select 1 as id",
        }
    )
    report = layered.report("validate")
    assert found(report) == [
        ("hard-coded-table", "models/a.sql:2"),
        ("incremental-window", "models/b.sql:2"),
        ("no-lookback", "models/c.sql:3"),
        ("no-lookback", "models/d.sql:3"),
        ("untested-key", "models/marts/e.sql:1"),
    ]
    assert report["warnings"][0]["hint"] == "write {{ source('raw', 't') }}"
    layered.run("validate --warn-error")
    layered.run("validate --strict", code=1)


def test_only_a_step_back_is_a_lookback(layered):
    latest = "(select max(seen) from {{ this }})"
    without = [
        f"seen between {latest} and now()",
        f"seen > {latest} + interval '1 second'",
        "seen > (select max(seen) from {{ this }} where id - 1 > 0)",
        "seen > (select seen from {{ this }} order by seen desc limit 1)",
    ]
    with_one = [
        f"seen between {latest} - interval '1 day' and now()",
        f"seen > {latest} + interval '-3 days'",
        f"seen + interval '3 days' > {latest}",
        "seen > (select {{ dbt.dateadd('day', -3, 'max(seen)') }} from {{ this }} where id > 0)",
    ]
    for number, condition in enumerate(without + with_one):
        body = (
            f"select * from {{{{ ref('stg') }}}} {{% if is_incremental() %}} where {condition} {{% endif %}}"
        )
        layered.write({f"models/m{number}.sql": INCREMENTAL + body})
    assert found(layered.report("validate")) == [
        ("no-lookback", f"models/m{number}.sql:2") for number in range(len(without))
    ]


def test_changed_logic_needs_a_full_refresh(layered):
    def write(number, head):
        layered.write(
            {
                "macros/m.sql": f"{{% macro amount() %}}{number}{{% endmacro %}}",
                "models/inner.sql": f"{{{{ config(materialized='ephemeral') }}}} select {number} as id",
                "models/by_sql.sql": f"{INCREMENTAL}select {number} as id",
                "models/by_macro.sql": INCREMENTAL + "select {{ amount() }} as id",
                "models/by_ephemeral.sql": INCREMENTAL + "select * from {{ ref('inner') }}",
                "models/reworded.sql": f"{head}select 1 as id",
                "models/plain.sql": f"select {number} as id",
            }
        )

    write(1, INCREMENTAL)
    layered.run("parse --target-path prod")
    layered.run("validate --state prod --strict")
    write(2, INCREMENTAL.replace(")", ", tags=['a'])") + "-- a note\n{# it's another #}  ")
    layered.write({"models/fresh.sql": INCREMENTAL + "select 1 as id"})
    assert found(layered.report("validate --state prod")) == [
        ("needs-full-refresh", f"models/by_{cause}.sql:1") for cause in ("ephemeral", "macro", "sql")
    ]
    layered.run("validate --state nowhere", code=2)
