"""`lauter validate`: errors, and what it must not mistake for one."""

import shutil

import pytest

from harness import REPOSITORY

SHOP = {
    "models/p.yml": """
        sources:
          - name: raw
            tables: [{name: orders}]
        models:
          - name: stg
            columns:
              - name: id
              - name: cents
                data_tests: [not_null]
        unit_tests:
          - name: adds_up
            model: totals
            given: [{input: ref('passed'), rows: [{cents: 1}]}]
            expect: {rows: [{total: 1}]}
        """,
    "models/stg.sql": "select id, amount as cents, day, tags from {{ source('raw', 'orders') }}",
    "models/passed.sql": "select * from {{ ref('stg') }}",
    "models/doubled.sql": """
        {{ config(materialized='ephemeral') }}
        select id,
            cents * 2 as twice
        from {{ ref('stg') }}
        where cents > 0
        """,
    "models/totals.sql": "select day,\n  sum(passed.cents) as total\nfrom {{ ref('passed') }} group by 1",
    "models/unaffected.sql": "select id + 1 as next from {{ ref('doubled') }}",
    "tests/positive.sql": "select * from {{ ref('stg') }}\nwhere cents < 0",
}


@pytest.fixture
def shop(project):
    project.sql(
        "create schema raw; create table raw.orders (id integer, amount bigint, day date, tags text[])"
    )
    return project.write(SHOP)


def places(findings):
    return [f"{finding['path']}:{finding['line']}" for finding in findings]


def reasons(report):
    return {entry["name"]: entry["reason"] for entry in report["unchecked"]}


def test_a_sound_project_passes_and_nothing_is_built(shop):
    assert shop.run("validate --strict").stdout == "0 errors, 0 warnings; 9 nodes passed\n"
    assert shop.tables() == [("raw", "orders")]


@pytest.mark.parametrize("built", [False, True])
def test_a_renamed_column_is_reported_wherever_it_is_still_used(shop, built):
    if built:
        shop.run("run")
    shop.write({"models/stg.sql": SHOP["models/stg.sql"].replace("cents", "pence")})
    report = shop.report("validate", code=1)
    assert places(report["errors"]) == [
        "models/doubled.sql:3",
        "models/doubled.sql:5",
        "models/p.yml:9",
        "models/p.yml:13",
        "models/totals.sql:2",
        "tests/positive.sql:2",
    ]
    assert all("cents" in error["message"] for error in report["errors"])
    assert places(report["warnings"]) == ["models/p.yml:8"] and report["unchecked"] == []
    assert places(shop.report("validate -s totals --exclude adds_up", code=1)["errors"]) == [
        "models/totals.sql:2"
    ]


def test_the_engine_finds_each_kind_of_mistake_in_one_run(shop):
    stg = "{{ ref('stg') }}"
    shop.write(
        {
            "models/a_syntax.sql": f"select id,\n  from from {stg}",
            "models/b_ambiguous.sql": f"select\n  id from {stg} a, {stg} b",
            "models/c_types.sql": f"select id,\n  day * tags as x from {stg}",
            "models/d_below_an_error.sql": "select\n  id * current_date as y from {{ ref('c_types') }}",
            "macros/m.sql": "{% macro broken() %}no_such_function(id){% endmacro %}",
            "models/e_macro.sql": f"select\n  {{{{ broken() }}}} from {stg}",
            "models/f_incremental.sql": "{{ config(materialized='incremental') }} select id from "
            + stg
            + "\n"
            "{% if is_incremental() %} where id not in (select t.nope from {{ this }} t) {% endif %}",
            "models/g_key.sql": "{{ config(materialized='incremental',\n  unique_key='idd')"
            " }} select 1 as id",
            "models/h_template.sql": "select 1\n{% if execute %}{{ 1 // 0 }}{% endif %}",
            "models/i_table.sql": "select *\nfrom raw.nothing",
        }
    )
    expected = sorted(f"models/{path.name}:2" for path in shop.root.glob("models/?_*.sql"))
    assert places(shop.report("validate", code=1)["errors"]) == expected
    text = shop.run("validate --output markdown", code=1).stdout
    assert "```text\nerror[syntax-error]" in text and "### 9 errors" in text


def test_what_a_materialization_would_refuse_is_found(shop):
    incremental = "{{ config(materialized='incremental'"
    shop.write(
        {
            "models/a_kind.sql": "{{ config(\nmaterialized='tabel') }} select 1 as id",
            "models/b_strategy.sql": incremental + ",\nincremental_strategy='apend') }} select 1 as id",
            "models/c_index.sql": incremental + ", indexes=[{'columns': ['id',\n'idd']}]) }} select 1 as id",
            "models/d_fewer.sql": incremental
            + ") }} select 1 as id\n{{ ', 2 as b' if not is_incremental() }}",
            "models/indexed.sql": incremental + ", incremental_strategy='append', on_schema_change="
            "'append_new_columns', indexes=[{'columns': ['id']}]) }} select 1 as id"
            "{{ ', 2 as b' if not is_incremental() }}",
        }
    )
    wrong = sorted(path.stem for path in shop.root.glob("models/?_*.sql"))
    assert places(shop.report("validate", code=1)["errors"]) == [f"models/{name}.sql:2" for name in wrong]
    for _ in range(2):
        shop.run("run", code=1)
    assert sorted(name for name, status in shop.statuses().items() if status != "success") == wrong


def test_a_parent_is_recognised_however_it_is_written(shop):
    stg = "{{ ref('table_') }}"
    shop.write(
        {
            "models/table_.sql": "{{ config(materialized='table') }} select 1 as id",
            "models/nested.sql": f"/* a /* b */ it's */ select id from {stg}",
            "models/dollars.sql": f"select $a$it's$a$ as t, id from {stg}",
            "models/by_schema.sql": f"select dev.table_.id from {stg}",
            "models/short.sql": "select id from {{ ref('table_').include(database=false) }}",
            "models/literal.sql": f'select id from "dev"."table_" -- {stg}',
            "models/sampled.sql": f"select id from {stg} tablesample bernoulli (50 "
            "{{ 'percent' if target.type == 'duckdb' }})",
        }
    )
    report = shop.report("validate")
    assert list(reasons(report)) == (["sampled"] if shop.engine == "postgres" else [])
    assert [warning["message"] for warning in report["warnings"]] == ["the table dev.table_ is hard-coded"]
    shop.run("run")


def test_a_contract_is_checked(shop):
    def contract(**types):
        columns = [{"name": name, "data_type": kind} for name, kind in types.items()]
        model = {"name": "unaffected", "config": {"contract": {"enforced": True}}, "columns": columns}
        return shop.write({"models/contract.yml": {"models": [model]}})

    contract(next="integer").run("validate --strict")
    assert "next" in contract(next="date").run("validate", code=1).stdout
    assert "error[broken-contract]" in contract(next="integer", more="date").run("validate", code=1).stdout


def test_what_builds_is_no_error(shop):
    stg = "{{ ref('stg') }}"
    snapshot = {"strategy": "check", "unique_key": "id", "check_cols": ["cents"]}
    shop.configure({"on-run-start": ["create table if not exists raw.made as select 1 as a"]})
    shop.write(
        {
            "seeds/rates.csv": "code,rate\nEUR,1.5\n",
            "models/more.yml": {
                "sources": [{"name": "seeded", "schema": "dev", "tables": [{"name": "rates"}]}]
            },
            "models/seeded.sql": "-- {{ ref('rates') }}\nselect code, rate * 2 as r from {{"
            " source('seeded', 'rates') }}",
            "snapshots/s.yml": {
                "snapshots": [{"name": "history", "relation": "ref('stg')", "config": snapshot}]
            },
            "models/current.sql": "select id from {{ ref('history') }} where dbt_valid_to is null",
            "models/shadowed.sql": f"with stg as (select 1 as k), b as (select stg.id from"
            f" {stg}) select * from stg, b",
            "models/qualified.sql": f"select {stg}.id, '{stg}' as name, tags[1] as tag from"
            f" {stg} -- it's {stg}",
            "models/folded.sql": f"select 1 / coalesce(id, 0) as x, null as nothing from {stg}",
            "models/after_folded.sql": "select * from {{ ref('folded') }}",
            "models/listed.sql": "select {{ adapter.get_columns_in_relation(ref('stg')) |"
            " map(attribute='name')"
            f" | join(', ') }}}} from {stg}",
            "models/after_listed.sql": "select cents from {{ ref('listed') }}",
            "models/asks.sql": "{% set rows = run_query('select count(*) from ' ~ ref('stg')) %}"
            "select 1 as n{{ rows[0][0] if execute }}",
            "models/after_asks.sql": "select n0 from {{ ref('asks') }}",
            "models/hooked.sql": "select a from {{ 'raw.made' }}",
            "models/widened.sql": "{{ config(materialized='table', post_hook='alter table"
            " {{ this }} add b int') }}"
            "select 1 as a",
            "models/after_widened.sql": "select b from {{ ref('widened') }}",
            "models/writes.sql": "{% do run_query('create table if not exists raw.w (a"
            " int)') %} select 1 as a",
        }
    )
    report = shop.report("validate")
    assert set(reasons(report)) == {"asks", "after_asks", "hooked", "after_widened", "writes"}
    assert shop.tables() == [("raw", "orders")]
    assert "5 unchecked" in shop.run("validate --strict", code=1).stdout
    shop.run("build --exclude adds_up")
    assert set(reasons(shop.report("validate"))) == {"after_widened", "writes"}


def test_without_its_source_a_model_is_unchecked_but_a_rename_is_still_found(shop):
    shop.sql("drop table raw.orders")
    report = shop.report("validate")
    assert "cannot be read" in reasons(report)["raw.orders"] and {"stg", "totals"} <= set(reasons(report))
    shop.write({"models/stg.sql": SHOP["models/stg.sql"].replace("cents", "pence")})
    assert "models/totals.sql:2" in places(shop.report("validate", code=1)["errors"])


def test_python_models_and_open_pivots_are_unchecked(duck):
    duck.write(
        {
            "models/py.py": "def model(dbt, session):\n    return session.sql('select 1 as a')",
            "models/after_py.sql": "select a from {{ ref('py') }}",
            "models/long.sql": "select 'x' as k, 1 as v, 2 as id",
            "models/wide.sql": "{{ config(materialized='table') }} pivot {{ ref('long') }} on k using sum(v)",
            "models/after_wide.sql": "select x from {{ ref('wide') }}",
        }
    )
    assert set(reasons(duck.report("validate"))) == {"py", "after_py", "wide", "after_wide"}


@pytest.mark.parametrize("example", ["retail", "page_views"])
def test_the_examples_have_no_errors(duck, example):
    profile = duck.read("profiles.yml")
    shutil.copytree(REPOSITORY / "examples" / example, duck.root, dirs_exist_ok=True)
    duck.write({"profiles.yml": profile})
    if example == "retail":
        duck.run("load --profile test")
    else:
        duck.sql(duck.read("raw/first_load.sql"))
    report = duck.report("validate --profile test")
    assert report["unchecked"] == [] and report["passed"] > 15


def test_a_warehouse_that_cannot_be_reached_is_an_error(duck):
    duck.write({"models/m.sql": "select 1 as a", "test.duckdb": "no database"})
    assert duck.run("validate", code=2).stdout == ""
    assert duck.run("lineage m.a").stdout.startswith("m.a")
