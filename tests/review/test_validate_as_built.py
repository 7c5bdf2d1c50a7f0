"""`lauter validate` agrees with what will really run: batches, the semantic layer and rows that are kept."""

import shutil

import pytest
from audit.marts import incremental, model

EVENTS = {"sources": [{"name": "raw", "tables": [{"name": "events", "config": {"event_time": "seen"}}]}]}
SOURCE = "{{ source('raw', 'events') }}"


def messages(report, kind="errors"):
    return [finding["message"] for finding in report[kind]]


def write_batched(project, sql, has_right_key=True):
    project.sql(
        "create schema raw; create table raw.events as select 1 as id, timestamp '2024-01-01 10:00' as seen"
    )
    config = incremental("microbatch", event_time="seen", begin="2024-01-01", batch_size="year")
    key = {"unique_key": "id"} if (project.engine == "postgres") == has_right_key else {}
    project.write({"models/s.yml": EVENTS, "models/m.sql": model(sql, **config | key)})


@pytest.mark.parametrize(
    ("sql", "fails_on"),
    [
        (f"select * from {SOURCE}", ""),
        (f"select e.* from {SOURCE} e", "postgres"),
        (f"select events.* from {SOURCE}", "duckdb postgres"),
        ("select e.* from {{ source('raw', 'events').render() }} e", ""),
        (f"select *, '{{{{ model.batch.event_time_start.year if execute }}}}' as y from {SOURCE}", ""),
        (f"select * {{{{ ', nothing' if model.batch }}}} from {SOURCE}", "duckdb postgres"),
    ],
)
def test_a_microbatch_model_is_checked_in_a_batch(project, sql, fails_on):
    write_batched(project, sql)
    code = int(project.engine in fails_on)
    assert project.report("validate", code=code)["unchecked"] == []
    project.run("build", code=code)


def test_a_batch_needs_the_event_time_of_its_input(project):
    write_batched(project, f"select 1 as id, timestamp '2024-01-01' as seen from {SOURCE}")
    project.sql("alter table raw.events rename seen to heard")
    assert "seen" in messages(project.report("validate", code=1))[0]


def test_a_batch_needs_the_key_that_its_engine_asks_for(project):
    write_batched(project, f"select * from {SOURCE}", has_right_key=False)
    assert "unique_key" in messages(project.report("validate", code=1))[0]
    project.run("build", code=1)


SEMANTIC_LAYER = """
    models:
      - name: days
        time_spine: {standard_granularity_column: day}
        columns: [{name: day, granularity: day}]
    semantic_models:
      - name: sales
        model: ref('orders')
        defaults: {agg_time_dimension: day}
        entities: [{name: sale, type: primary, expr: id}]
        dimensions:
          - {name: day, type: time, type_params: {time_granularity: day}}
          - {name: size, type: categorical, expr: "case when cents > 5 then 'large' end"}
        measures:
          - {name: sold, agg: sum, expr: 1}
          - {name: cents, agg: sum}
    """


@pytest.mark.parametrize(
    ("renamed", "blamed"),
    [
        (None, []),
        ("id", ["entity 'sale'"]),
        ("day", ["dimension 'day'"]),
        ("cents", ["'size'", "measure 'cents'"]),
    ],
)
def test_a_semantic_model_reads_only_columns_that_are_there(project, renamed, blamed):
    orders = "select 1 as id, date '2024-01-01' as day, 7 as cents".replace(f"as {renamed}", "as other")
    days = "select date '2024-01-01' as day"
    project.write({"models/p.yml": SEMANTIC_LAYER, "models/orders.sql": orders, "models/days.sql": days})
    for selection in ("", "--select orders"):
        errors = project.report(f"validate {selection}", code=int(bool(blamed)))["errors"]
        for error, name in zip(errors, blamed):
            assert name in error["message"] and (error["code"], error["path"]) == (
                "bad-column",
                "models/p.yml",
            )
        assert len(errors) == len(blamed)


def test_a_metric_that_reads_another_column_is_modified_and_checked(duck):
    layer = """
        models:
          - name: days
            time_spine: {standard_granularity_column: day}
            columns: [{name: day, granularity: day}]
          - name: orders
            semantic_model: true
            agg_time_dimension: day
            columns: [{name: id, entity: primary}, {name: day, granularity: day, dimension: time}]
            metrics: [{name: revenue, type: simple, agg: sum, expr: cents}]
        """
    days = "select date '2024-01-01' as day"
    duck.write({"models/days.sql": days, "models/orders.sql": f"{days}, 1 as id, 7 as cents"})
    duck.write({"models/p.yml": layer}).run("build --target-path state")
    changed = "--state state --select state:modified"
    assert duck.run(f"ls --quiet {changed}").lines == []
    duck.write({"models/p.yml": layer.replace("cents", "pence")})
    assert duck.run(f"ls --quiet {changed}").lines == ["metric:test.revenue"]
    assert "'pence'" in messages(duck.report(f"validate {changed}", code=1))[0]


@pytest.fixture
def shipped(duck):
    """Production has a chain from `top` through a view, a table and two incremental models."""
    kinds = {"middle": "table", "kept": "incremental", "last": "incremental"}
    for (name, kind), parent in zip(kinds.items(), ["top", "middle", "kept"]):
        duck.write(
            {f"models/{name}.sql": model(f"select * from {{{{ ref('{parent}') }}}}", materialized=kind)}
        )
    duck.write(
        {
            "models/top.sql": "select {{ price() }} * {{ var('rate') }} as amount",
            "models/apart.sql": model("select 1 as id", materialized="incremental"),
            "macros/price.sql": "{% macro price() %}5{% endmacro %}",
        }
    )
    duck.configure(vars={"rate": 1}).run("parse")
    shutil.copytree(duck.root / "target", duck.root / "prod")
    return duck


def test_an_unchanged_project_gives_no_warning(shipped):
    shipped.write({"models/top.sql": "-- a note\nselect {{ price() }} * {{ var('rate') }}  as amount"})
    assert shipped.report("validate --state prod --warn-error --strict")["warnings"] == []


@pytest.mark.parametrize("selection", ["", "--select state:modified", "--select kept last"])
@pytest.mark.parametrize(
    "change",
    [
        {"models/top.sql": "select 500 as amount"},
        {"macros/price.sql": "{% macro price() %}500{% endmacro %}"},
        {"dbt_project.yml": {"name": "test", "profile": "test", "vars": {"rate": 100}}},
    ],
)
def test_changed_logic_anywhere_above_an_incremental_model_is_told(shipped, change, selection):
    told = messages(shipped.write(change).report(f"validate --state prod {selection}"), "warnings")
    assert [message.split("'")[1::2] for message in told] == [["kept", "top"], ["last", "top"]]
    assert shipped.report("validate --state prod --select apart")["warnings"] == []


@pytest.mark.parametrize(
    ("sql", "is_logic"),
    [
        ("-- {% set factor = N %}\nselect {{ factor }} as amount", True),
        ("{{ config(meta={'factor': N}) }} select {{ config.meta_get('factor') }} as amount", True),
        ("{{ config(meta={'factor': N}) }} select 1 as amount -- version N", False),
    ],
)
def test_logic_may_change_in_a_comment_or_in_a_config(duck, sql, is_logic):
    duck.write({"models/kept.sql": model("select * from {{ ref('top') }}", materialized="incremental")})
    duck.write({"models/top.sql": sql.replace("N", "1")}).run("build --target-path prod")
    report = duck.write({"models/top.sql": sql.replace("N", "2")}).report("validate --state prod")
    assert [warning["code"] for warning in report["warnings"]] == ["needs-full-refresh"] * is_logic


def test_a_model_may_have_a_thousand_parents(duck):
    duck.write({f"models/p{n}.sql": f"select {n} as id" for n in range(1000)})
    union = "\nunion all ".join(f"select p{n}.id from {{{{ ref('p{n}') }}}}" for n in range(1000))
    assert duck.write({"models/wide.sql": union}).report("validate")["passed"] == 1001
    duck.write({"models/wide.sql": union.replace("p700.id", "nothing")})
    assert [error["line"] for error in duck.report("validate", code=1)["errors"]] == [701]


def test_untested_keys_do_not_bury_an_error(duck):
    duck.write({f"models/dim_{n:02}.sql": "select 1 as id" for n in range(40)})
    duck.write({"models/later.sql": "select nothing"})
    text = duck.run("validate", code=1).stdout
    assert text.startswith("error[bad-column]") and text.count("untested-key") == 1
    assert "40 marts have no tested key: dim_00, " in text
    assert len(duck.report("validate", code=1)["warnings"]) == 40
