"""Models, seeds, snapshots and tests on the emulator. What it passes over is checked in
the SQL that it got."""

import json
import re
import shlex

import pytest
from faults.test_silent_server import FallsSilent, terminate_in_silence

pytestmark = pytest.mark.heavy


def model(sql, **config):
    return "{{ config(" + ", ".join(f"{key}={value!r}" for key, value in config.items()) + ") }}\n" + sql


def sent(project, part):
    return [statement for statement in project.statements() if part in statement]


def test_a_project_is_built_in_upper_case_and_documented(project):
    project.write(
        {
            "seeds/people.csv": 'id,name,born,score\n1,"O\'Neil, \\N",2024-02-29,1.5\n2,,2023-01-01,2\n',
            "models/named.sql": model(
                "select * from {{ ref('people') }} where name is not null", materialized="ephemeral"
            ),
            "models/shown.sql": model(
                "select id, name from {{ ref('named') }}", secure=True, persist_docs={"columns": True}
            ),
            "models/kept.sql": model(
                "select id from {{ ref('shown') }}", materialized="table", contract={"enforced": True}
            ),
            "models/schema.yml": """
                models:
                  - name: shown
                    columns: [{name: id, description: "it's a \\\\ key", data_tests: [unique]}]
                  - name: kept
                    columns:
                      - {name: id, data_type: integer, constraints: [{type: not_null}],
                         data_tests: [{not_null: {config: {store_failures: true}}}]}
                unit_tests:
                  - name: keeps
                    model: kept
                    given: [{input: ref('shown'), rows: [{id: 7, name: x}]}]
                    expect: {rows: [{id: 7}]}
                """,
        }
    )
    for _ in range(2):
        project.run("build")
    assert project.query("select * from dev.people order by id") == [
        (1, "O'Neil, \\N", "2024-02-29", 1.5),
        (2, None, "2023-01-01", 2),
    ]
    assert sent(project, "put 'file://") and not sent(project, "insert into")
    assert r"""("ID" comment 'it''s a \\ key', "NAME" comment '')""" in sent(project, "secure view")[0]
    project.run("docs generate")
    kept = project.artifact("catalog.json")["nodes"]["model.test.kept"]
    assert (kept["metadata"]["name"], kept["metadata"]["type"], list(kept["columns"])) == (
        "KEPT",
        "BASE TABLE",
        ["ID"],
    )


def test_a_bad_seed_keeps_its_old_rows(project):
    project.configure(seeds={"+column_types": {"id": "integer"}}).write({"seeds/s.csv": "id\n1\n"}).run(
        "seed"
    )
    project.write({"seeds/s.csv": "id\n2\nx\n"}).run("seed", code=1)
    project.run("seed --full-refresh", code=1)
    assert project.query("select * from dev.s") == [(1,)]
    # The emulator drops the `or replace` of a clone.
    project.stand_in(
        {r"or replace table \S+\.s clone": "create or replace table dev.s as select * from dev.s__dbt_tmp"}
    )
    project.write({"seeds/s.csv": "id,v\n2,x\n"}).run("seed")
    assert project.query("select * from dev.s") == [(2, "x")]
    project.write({"seeds/s.csv": "id,v\n3,y\n"}).run("seed --full-refresh")
    assert project.query("select * from dev.s") == [(3, "y")]


def test_a_tables_configs_reach_its_one_statement(project):
    config = {
        "cluster_by": ["a", "b"],
        "copy_grants": True,
        "query_tag": "it's mine",
        "snowflake_warehouse": "big",
    }
    project.profile(warehouse="small").write(
        {
            "models/first.sql": model("select 1 as a, 2 as b", materialized="table", **config),
            "models/then.sql": model(
                "select a from {{ ref('first') }}", materialized="table", transient=False, alias="second"
            ),
        }
    )
    project.run("run")
    project.forget_requests()
    project.run("run")
    name = f"{project.output['database']}.dev"
    assert [statement for statement in project.statements() if not statement.startswith("show")] == [
        "use warehouse big",
        f"create or replace transient table {name}.first cluster by (a, b) copy grants as "
        "( select * from ( select 1 as a, 2 as b ) order by a, b )",
        "use warehouse small",
        f"create or replace table {name}.second as ( select a from {name}.first )",
    ]
    tags = [
        (request.get("parameters") or {}).get("QUERY_TAG") for request in project.requests("query-request")
    ]
    assert (tags[-3], tags[-1]) == ("it's mine", None)


def test_a_relation_changes_its_type_and_outlives_a_failure(project):
    for number, kind in enumerate(["table", "view", "table"]):
        project.write({"models/a.sql": model(f"select {number} as id", materialized=kind)}).run("run")
        assert project.query("select * from dev.a") == [(number,)]
    project.write({"models/a.sql": "select nope"}).run("run", code=1)
    assert project.query("select * from dev.a") == [(2,)]


def test_every_strategy_adds_its_rows(project):
    rows = (
        "{% if is_incremental() %} select 2 as id, 'new' as v, 9 as added {% else %} select 1 "
        "as id, 'old' as v union all select 2, 'old' {% endif %}"
    )
    merged = [(1, "old", None), (2, "new", 9)]
    expected = {
        "merge": merged,
        "delete+insert": merged,
        "insert_overwrite": merged[1:],
        "append": [merged[0], (2, "old", None), merged[1]],
    }
    config = {"materialized": "incremental", "unique_key": "id", "on_schema_change": "sync_all_columns"}
    project.write(
        {f"models/{name[:6]}_rows.sql": model(rows, incremental_strategy=name, **config) for name in expected}
    )
    for _ in range(2):
        project.run("run")
    assert project.results()["merge_rows"]["adapter_response"]["rows_affected"] == 1
    for name, wanted in expected.items():
        assert project.query(f"select * from dev.{name[:6]}_rows order by id, v desc") == wanted


def test_a_failed_insert_brings_back_the_deleted_rows(project):
    rows = "select 1 as id, {{ \"'x'\" if is_incremental() else 5 }} as v"
    project.write(
        {
            "models/a.sql": model(
                rows, materialized="incremental", incremental_strategy="delete+insert", unique_key="id"
            )
        }
    )
    project.run("run")
    project.stand_in({"as lauter_value": "select 1 where false"}).run("run", code=1)
    assert sent(project, "delete from") and sent(project, "rollback")
    assert project.query("select * from dev.a") == [(1, 5)]


def test_a_batch_replaces_only_its_own_day(project):
    events = "select '2024-01-0{0} 10:00'::timestamp_ntz as seen, {1} as v"
    config = {
        "materialized": "incremental",
        "incremental_strategy": "microbatch",
        "batch_size": "day",
        "begin": "2024-01-01",
    }
    project.write(
        {"models/days.sql": model("select * from {{ ref('events') }}", event_time="seen", **config)}
    )
    for value, start in [(1, "2024-01-01"), (2, "2024-01-02")]:
        project.write(
            {
                "models/events.sql": model(
                    " union all ".join(events.format(day, value) for day in (1, 2)), event_time="seen"
                )
            }
        )
        project.run(f"run --event-time-start {start} --event-time-end 2024-01-03")
    assert project.query("select v from dev.days order by seen") == [(1,), (2,)]


def test_a_snapshot_records_changes_and_deletions(project):
    snapshot = (
        "{% snapshot s %}{{ config(unique_key='id', strategy='check', check_cols='all', "
        "hard_deletes='invalidate') }}"
    )
    for rows in ["select 1 as id, 'a' as v union all select 2, 'a'", "select 1 as id, 'b' as v"]:
        project.write({"snapshots/s.sql": snapshot + rows + "{% endsnapshot %}"}).run("snapshot")
    history = project.query("select id, v, dbt_valid_to is null as is_current from dev.s order by id, v")
    assert history == [(1, "a", False), (1, "b", True), (2, "a", False)]


def test_a_dynamic_table_is_made_left_alone_and_altered(project):
    def run(**config):
        project.forget_requests()
        project.write(
            {
                "models/d.sql": model(
                    "select 1 as id", materialized="dynamic_table", snowflake_warehouse="w", **config
                )
            }
        ).run("run")
        return sent(project, "dynamic table ")

    name = f"{project.output['database']}.dev.d"
    assert run(target_lag="60 seconds") == [
        f"create or replace dynamic table {name} target_lag = '60 seconds' warehouse = w refresh_mode = AUTO "
        "initialize = ON_CREATE as ( select 1 as id )"
    ]
    listed = f"""select '{project.output["database"].upper()}' as "database_name", 'DEV'
      as "schema_name", 'D' as "name",
        'TABLE' as "kind", 'Y' as "is_dynamic", '1 minute' as "target_lag", 'W' as "warehouse",
          'FULL' as "refresh_mode",
        '' as "cluster_by", 'CREATE DYNAMIC TABLE d AS (select 1 /* a note */ as id)' as "text" """
    project.stand_in({"show (objects|dynamic)": listed, "alter dynamic": "select 1"})
    assert run(target_lag="60 seconds") == []
    assert run(target_lag="2 hours", on_configuration_change="continue") == []
    assert run(target_lag="downstream", cluster_by="id") == [
        f"alter dynamic table {name} set target_lag = downstream",
        f"alter dynamic table {name} cluster by (id)",
    ]
    assert run(target_lag="1 minute", refresh_mode="incremental")[0].startswith("create or replace")
    project.stand_in({"show (objects|dynamic)": listed.replace("select 1 /*", "select 2 /*")})
    assert run(target_lag="1 minute")[0].startswith("create or replace")


def test_a_dynamic_tables_query_differs_by_what_is_in_its_quotes(project):
    held = "create dynamic table d comment = 'it''s' as (\n{}\n) /* label */;"
    query = "select 'Paid', 'a b', 'http://a', 'it\\'s -- a', v:Name -- it's a note"
    changes = [("Paid", "paid"), ("a b", "ab"), ("//a", "//b"), ("-- a", "-- b"), ("Name", "name")]
    cases = [held.format(query.replace(*change)) for change in [("a note", "new"), (", ", " ,\n"), *changes]]
    macro = """{% macro compare(query, cases) %}{% do context.update({'sql': query}) %}
        {% for case in cases %}{% do print('differs: ' ~ lauter_has_other_query(case)) %}{% endfor %}
    {% endmacro %}"""
    arguments = shlex.quote(json.dumps({"query": query, "cases": cases}))
    output = project.write({"macros/m.sql": macro}).run(f"run-operation compare --args {arguments}").output
    assert re.findall(r"differs: (\w+)", output) == ["False"] * 2 + ["True"] * len(changes)


def test_grants_become_those_of_the_config(project):
    held = """select column1 as "privilege", 'ROLE' as "granted_to", column2 as "grantee_name"
        from values ('OWNERSHIP', 'ME'), ('SELECT', 'OLD'), ('SELECT', 'KEPT')"""
    project.stand_in({"show grants": held, "(grant|revoke) (select|SELECT)": "select 1"})
    project.write(
        {"models/a.sql": model("select 1 as id", copy_grants=True, grants={"select": ["kept", "new"]})}
    ).run("run")
    project.forget_requests()
    project.run("run")
    name = f"{project.output['database']}.dev.a"
    assert project.statements()[-2:] == [
        f'revoke SELECT on {name} from "OLD"',
        f"grant select on {name} to new",
    ]


def test_clone_copies_no_rows(project):
    project.profile(targets={"other": project.output | {"schema": "other"}})
    project.write({"models/a.sql": model("select 1 as id", materialized="table")}).run(
        "run --target-path state"
    )
    project.run("clone --state state --target other")
    assert sent(project, ".other.a clone ")
    assert project.query("select * from other.a") == [(1,)]


def test_an_audit_tests_a_clone_and_publishes_only_what_passes(project):
    project.write(
        {
            "seeds/s.csv": "id\n1\n",
            "models/t.sql": model("select * from {{ ref('s') }}", materialized="table"),
            "models/i.sql": model("select * from {{ ref('t') }}", materialized="incremental"),
            "models/schema.yml": "models: [{name: i, columns: [{name: id, data_tests: [unique]}]}]",
        }
    )
    assert "no locks" in project.run("build --audit").output
    project.run("build --audit", code=1)
    assert [statement for statement in sent(project, " clone ") if statement.endswith('"DEV"."I"')]
    assert project.query("select * from dev.i") == [(1,)]
    project.write({"seeds/s.csv": "id\n2\n"}).run("build --audit")
    assert project.query("select * from dev.i order by id") == [(1,), (2,)]
    assert project.query("select * from dev.t") == [(2,)]


def test_an_error_points_at_its_line(project):
    project.write({"models/a.sql": "select\n  'é',  nope\n"})
    project.stand_in({"nope": "select cast('error line 4 at position 8' as integer)"})
    assert "models/a.sql:2:9" in project.run("run", code=1).output


def test_cross_database_macros_give_the_usual_values(project):
    day = "cast('2024-02-10' as date)"
    cases = {
        f'dbt.last_day("{day}", "month")': "2024-02-29",
        f'dbt.datediff("{day}", dbt.dateadd("day", 3, "{day}"), "day")': 3,
        "dbt.right(\"'abc'\", 0)": "",
        "dbt.split_part(\"'a|b'\", \"'|'\", 2)": "b",
        "dbt.safe_cast(\"'x'\", dbt.type_int())": None,
        "dbt.bool_or('true')": True,
        "dbt.hash(\"'a'\")": "0cc175b9c0f1b6a831c399e269772661",
    }
    fields = ", ".join(f"{{{{ {call} }}}} as c{place}" for place, call in enumerate(cases))
    assert project.query(f"select {fields}") == [tuple(cases.values())]


def test_the_row_that_an_error_quotes_reaches_no_log_or_artifact(project):
    # The emulator has no such error, but repeats the name of a column that it cannot find.
    failing = 'select "Row Values: [1, ann@example.com]"'
    project.write({"models/m.sql": "select 1 as doubled"}).stand_in({"as doubled": failing})
    output = project.run("run", code=1).output
    for text in (output, project.read("logs/dbt.log"), project.read("target/run_results.json")):
        assert "Row Values: [redacted]" in text and "ann@" not in text


def test_sigterm_ends_a_run_whose_server_has_gone_silent(project):
    relay = FallsSilent(project.emulator.port, b"as unheard")
    project.profile(port=relay.port).write({"models/m.sql": "select 1 as unheard"})
    terminate_in_silence(project, relay, "run")
    assert project.statuses() == {"m": "skipped"}
