"""Tables, views, seeds, snapshots, tests and the catalog."""

import json


def test_a_table_is_replaced_in_one_commit_with_its_properties(lake):
    properties = {"partitioning": "ARRAY['id']"}
    lake.model("t", "select 1 as id", properties=properties, file_format="ORC").run("run")
    lake.model("t", "select 1 / 0 as id", properties=properties).run("run", code=1)
    assert lake.rows("t") == [(1,)]
    lake.model("t", "select 'x' as id", properties=properties, file_format="ORC").run("run")
    assert (lake.rows("t"), lake.commits("t"), lake.relations()) == ([("x",)], 2, ["t"])
    [(ddl,)] = lake.query("show create table t")
    assert "format = 'ORC'" in ddl and "partitioning = ARRAY['id']" in ddl
    assert lake.results()["t"]["adapter_response"]["rows_affected"] == 1
    assert "no locks or transactions" in lake.read("logs/dbt.log")


def test_on_table_exists_and_a_run_that_died_between_renames(lake):
    for mode in ("rename", "drop", "skip"):
        lake.model(mode + "d", "select {{ var('n') }} as n", on_table_exists=mode)
    lake.run("run --vars 'n: 1'")
    lake.query("alter table renamed rename to renamed__dbt_backup")
    lake.run("run --select renamed --vars 'n: 1 / 0'", code=1)
    assert lake.rows("renamed") == [(1,)]
    lake.run("run --vars 'n: 2'")
    assert lake.query("select * from renamed, dropd, skipd") == [(2, 2, 1)]
    assert (lake.commits("renamed"), lake.relations()) == (1, ["dropd", "renamed", "skipd"])


def test_a_model_moves_between_every_kind_of_relation(lake):
    for number, kind in enumerate(
        ["view", "materialized_view", "table", "view", "table", "materialized_view", "view"]
    ):
        lake.model("m", f"select {number} as n", kind, schema="other").run("run")
        assert lake.server.query("select * from m", lake.schema + "_other") == [(number,)]
    assert lake.query(f"show tables from {lake.schema}_other") == [("m",)]


def test_a_materialized_view_is_refreshed_and_replaced(lake):
    lake.model("base", "select {{ var('n') }} as n")
    lake.model(
        "mv",
        "select n {{ var('more', '') }} from {{ ref('base') }}",
        "materialized_view",
        grace_period="interval '1' day",
    )
    lake.run("run --vars 'n: 1'")
    lake.run("run --vars 'n: 2'")
    fresh = f"select freshness from system.metadata.materialized_views where schema_name = '{lake.schema}'"
    assert (lake.query(fresh), lake.rows("mv")) == ([("FRESH",)], [(2,)])
    for number, flag in [(7, "--full-refresh"), (8, "")]:
        lake.run(f"""run --select mv {flag} --vars '{{n: 2, more: ", {number} as m"}}'""")
        assert lake.rows("mv") == [(2, number)]


def test_a_contract_keeps_its_types_and_its_table(lake):
    def contract(name, **more):
        columns = [
            {"name": "id", "data_type": "integer", **more},
            {"name": "amount", "data_type": "decimal(9, 2)"},
            {"name": "note", "data_type": "string"},
        ]
        return {"name": name, "config": {"contract": {"enforced": True}}, "columns": columns}

    lake.write(
        {
            "models/m.yml": {
                "models": [contract("strict", constraints=[{"type": "not_null"}]), contract("loose")]
            }
        }
    )
    for name in ("strict", "loose"):
        lake.model(name, "select 1.5 as amount, 'abc' as note, cast({{ var('id') }} as integer) as id")
    lake.run("run --select strict --vars \"id: 'null'\"", code=1)
    assert "strict" not in lake.relations()
    lake.run("run --vars 'id: 1'")
    assert "between two renames" in lake.run("run --vars \"id: 'null'\"", code=1).output
    assert (lake.rows("strict"), lake.rows("loose")) == ([(1, "1.50", "abc")], [(None, "1.50", "abc")])


def test_a_seed_is_wholly_old_or_wholly_new(lake):
    odd = 'it\'s "a"; \\ -- ?\né'
    lake.configure(seeds={"+column_types": {"amount": "decimal(20, 2)", "at": "timestamp(6)"}})
    header = "id,note,amount,at,ok,ratio\n"
    many = "".join(f"{n},{'x' * 500},1,,false,1\n" for n in range(2, 2500))
    first = '1,"' + odd.replace('"', '""') + '",12345678901234567.89,2024-01-02T03:04:05,true,0.5\n'
    lake.write({"seeds/s.csv": (header + first + many).encode(), "seeds/bare.csv": "a,b\n"}).run("seed")
    assert lake.query("select * from s where id = 1") == [
        (1, odd, "12345678901234567.89", "2024-01-02 03:04:05.000", True, 0.5)
    ]
    assert (
        "INVALID_CAST"
        in lake.write({"seeds/s.csv": header + many + "0,,lots,,,\n"}).run("seed -s s", code=1).output
    )
    assert lake.query("select count(*) from s") == [(2499,)]
    lake.write({"seeds/s.csv": "id,amount\n7,\n"}).run("seed")
    assert (lake.rows("s"), lake.relations()) == ([(7, None)], ["bare", "s"])


def test_a_projects_own_seed_macros_are_used(lake):
    own = """{% macro trino__create_csv_table(model, t) %}
        {% do run_query('create table ' ~ this ~ ' (id varchar)') %}{% endmacro %}"""
    lake.write({"seeds/s.csv": "id\n1\n", "macros/own.sql": own}).run("seed")
    lake.run("seed")
    assert lake.rows("s") == [("1",)]


def test_snapshots_record_history_and_refuse_repeated_keys(lake):
    def take(rows, code=0):
        sql = f"select id, v, date_add('day', v, timestamp '2024-01-01') as at from (values {rows}) t (id, v)"
        settings = {
            "timed": "strategy='timestamp', updated_at='at', hard_deletes='invalidate'",
            "checked": "strategy='check', check_cols='all', hard_deletes='new_record'",
        }
        for name, setting in settings.items():
            config = f"{{{{ config(unique_key='id', {setting}) }}}}"
            lake.write({f"snapshots/{name}.sql": f"{{% snapshot {name} %}}{config}{sql}{{% endsnapshot %}}"})
        return lake.run("snapshot", code=code).output

    assert "duplicates" in take("(1, 1), (1, 2)", code=1)
    assert lake.relations() == []
    take("(1, 1), (2, 1)")
    take("(1, 2), (3, 1)")
    history = [(1, 1, False), (1, 2, True), (2, 1, False), (3, 1, True)]
    assert lake.rows("timed", "id, v, dbt_valid_to is null") == history
    assert lake.rows("checked", "id, v, dbt_valid_to is null") == sorted([*history, (2, 1, True)])
    assert lake.relations() == ["checked", "timed"]


def test_tests_freshness_comments_the_catalog_and_clone(lake):
    remark = 'it\'s; "so"'
    tests = [
        "not_null",
        {"unique": {"config": {"store_failures": True}}},
        {"accepted_values": {"arguments": {"values": ["a"]}}},
    ]
    described = {"description": remark, "columns": [{"name": "kind", "description": remark}]}
    unit = {
        "name": "u",
        "model": "v",
        "given": [{"input": "ref('t')", "rows": [{"kind": "z"}]}],
        "expect": {"rows": [{"kind": "Z"}]},
    }
    fresh = {
        "name": "t",
        "loaded_at_field": "at",
        "freshness": {"warn_after": {"count": 1, "period": "hour"}},
    }
    lake.configure(models={"+persist_docs": {"relation": True, "columns": True}})
    lake.model("t", "select 'a' as kind, current_timestamp as at from (values 1, 2)")
    lake.model("e", "select upper(kind) as kind from {{ ref('t') }}", "ephemeral")
    lake.model(
        "v",
        "select upper(kind) as kind from {{ ref('t') }} where exists (select 1 from (values 1))",
        "view",
        view_security="invoker",
    )
    lake.model("w", "select * from {{ ref('e') }}", "view")
    properties = {
        "models": [
            {
                "name": "t",
                "description": remark,
                "columns": [{"name": "kind", "description": remark, "data_tests": tests}],
            },
            {"name": "v", **described},
        ],
        "unit_tests": [unit],
        "sources": [{"name": "own", "catalog": "lake", "schema": lake.schema, "tables": [fresh]}],
    }
    lake.write({"models/m.yml": properties}).run("run")
    lake.run("test", code=1)
    assert {name for name, status in lake.statuses().items() if status != "pass"} == {"unique_t_kind"}
    assert lake.rows(f"{lake.schema}_dbt_test__audit.unique_t_kind") == [("a", 2)]
    assert "SECURITY INVOKER" in lake.query("show create view v")[0][0]
    lake.run("source freshness")
    assert lake.artifact("sources.json")["results"][0]["status"] == "pass"

    lake.run("docs generate --no-compile")
    for name, kind in [("t", "BASE TABLE"), ("v", "VIEW")]:
        node = lake.artifact("catalog.json")["nodes"][f"model.test.{name}"]
        assert (node["metadata"]["type"], node["metadata"]["comment"]) == (kind, remark)
        assert node["columns"]["kind"] == {"name": "kind", "type": "varchar", "index": 1, "comment": remark}

    lake.run("parse --target-path state")
    lake.schema += "_copy"
    lake.profile().run("clone --state state --select w")
    assert lake.rows("w") == [("A",), ("A",)]


def test_a_catalog_without_one_step_replacement_renames_and_says_so(lake):
    lake.profile(database="memory").write({"seeds/s.csv": "id\n1\n"})
    lake.model("t", "select id + {{ var('n') }} as id from {{ ref('s') }}").run("build --vars 'n: 1'")
    assert "in several steps" in lake.run("build --vars 'n: 2'").output
    assert lake.rows(f"memory.{lake.schema}.t") == [(3,)]


def test_the_cross_database_macros(lake):
    cases = {
        """hash("'a'")""": "0cc175b9c0f1b6a831c399e269772661",
        """right("'abc'", 2)""": "bc",
        """right("'abc'", 0)""": "",
        """right("'abc'", 9)""": "abc",
        """split_part("'a--b--c'", "'--'", -1)""": "c",
        """split_part("'a,b'", "','", 1)""": "a",
        """position("'b'", "'abc'")""": 2,
        """safe_cast("'x'", dbt.type_int())""": None,
        """cast("1", dbt.type_numeric())""": "1.000000",
        """cast_bool_to_text("1 = 1")""": "true",
        """dateadd('month', 1, dbt.date(2024, 1, 31))""": "2024-02-29",
        """last_day(dbt.date(2024, 2, 3), 'quarter')""": "2024-03-31",
        """datediff("'2023-12-31 23:59:59.9999'", "'2024-01-01'", 'year')""": 1,
        """datediff("'2024-01-08'", "'2024-01-07'", 'week')""": -1,
        """datediff("'2024-01-01 00:59'", "'2024-01-02 01:00'", 'hour')""": 25,
        """array_append(dbt.array_concat(dbt.array_construct([]), dbt.array_construct([1])), 2)""": [1, 2],
        """listagg('x', "'|'", 'order by x desc', 2)""": "c|b",
        """any_value('7')""": 7,
        """bool_or("x = 'a'")""": True,
    }
    fields = ", ".join(f"{{{{ dbt.{call} }}}} as c{at}" for at, call in enumerate(cases))
    spine = """(select count(*) from ({{ dbt.date_spine('day', "'2024-01-01'", "'2024-01-06'") }})) as days"""
    shown = lake.run(
        "--quiet",
        "show",
        "--output",
        "json",
        "--inline",
        f"select {fields}, {spine} from (values 'a', 'b', 'c') t (x)",
    )
    wanted = [*cases.values(), 5]
    wanted[wanted.index("1.000000")] = 1
    found = list(json.loads(shown.stdout)["show"][0].values())
    assert [json.loads(value) if value == "[1, 2]" else value for value in found] == wanted
