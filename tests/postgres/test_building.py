"""What each kind of node makes on Postgres."""

import pytest

INDEXES = "select substring(indexdef from 'USING (.*)') from pg_indexes where schemaname = 'main' order by 1"


def test_unlogged_tables_with_indexes(project):
    indexes = [{"columns": ["id"], "type": "hash"}, {"columns": ["id", "n"], "unique": True}]
    project.table("a", "select 1 as id, 2 as n", unlogged=True, indexes=indexes)
    for _ in range(2):
        project.run("run")
        assert project.column(INDEXES) == ["btree (id, n)", "hash (id)"]
    assert project.column("select relpersistence from pg_class where relname = 'a'") == ["u"]
    assert project.results()["a"]["adapter_response"] == {
        "_message": "SELECT 1",
        "code": "SELECT",
        "rows_affected": 1,
    }


@pytest.mark.parametrize(
    ("strategy", "values"), [("append", "12"), ("delete+insert", "2"), ("merge", "2"), (None, "2")]
)
def test_incremental_strategies(project, strategy, values):
    config = {"materialized": "incremental", "incremental_strategy": strategy, "unique_key": "id"}
    for value in (1, 2):
        project.table("a", f"select 1 as id, {value} as value", **config).run("run")
    assert project.column("select value from main.a order by 1") == list(values)


def test_microbatch(project):
    days = (
        "select n as id, timestamptz '2024-01-01Z' + n * interval '1 day' as at from generate_series(0, 3) n"
    )
    project.table("events", days, event_time="at")
    config = {
        "incremental_strategy": "microbatch",
        "event_time": "at",
        "batch_size": "day",
        "begin": "2024-01-01",
    }
    project.table(
        "a", "select * from {{ ref('events') }}", materialized="incremental", unique_key="id", **config
    )
    for _ in range(2):
        project.run("run --event-time-start 2024-01-01 --event-time-end 2024-01-04")
    assert project.column("select id from main.a order by 1") == ["0", "1", "2"]


def test_snapshots(project):
    config = {"unique_key": "id", "strategy": "check", "check_cols": "all", "hard_deletes": "invalidate"}
    project.write(
        {"snapshots/s.yml": {"snapshots": [{"name": "s", "relation": "ref('a')", "config": config}]}}
    )
    project.table("a", "select * from (values (1, 'x'), (2, 'y')) t(id, v)")
    project.run("build")
    project.table("a", "select 1 as id, 'z' as v").run("build")
    assert project.query("select v, dbt_valid_to is null from main.s order by 1") == [
        ("x", "f"),
        ("y", "f"),
        ("z", "t"),
    ]


def test_a_materialized_view_is_refreshed_and_follows_its_query(project):
    project.query("create table main.raw as select 1 as id")
    project.table("m", "select id from main.raw", materialized="materialized_view").run("run")
    project.query("update main.raw set id = 2")
    project.run("run")
    assert project.results()["m"]["message"] == "REFRESH MATERIALIZED VIEW"
    assert project.column("select id from main.m") == ["2"]
    project.table("m", "select -id as id from main.raw", materialized="materialized_view").run("run")
    assert project.column("select id from main.m") == ["-2"]


@pytest.mark.parametrize(
    ("policy", "code", "column"), [("apply", 0, "b"), ("continue", 0, "a"), ("fail", 1, "a")]
)
def test_on_configuration_change(project, policy, code, column):
    config = {"materialized": "materialized_view", "on_configuration_change": policy}
    project.table("m", "select 1 as a, 2 as b", indexes=[{"columns": ["a"]}], **config)
    project.run("run")
    project.run("run")
    project.table("m", "select 1 as a, 2 as b", indexes=[{"columns": ["b"]}], **config).run("run", code=code)
    assert project.column(INDEXES) == [f"btree ({column})"]


@pytest.mark.parametrize("kind", ["table", "view", "incremental", "materialized_view"])
def test_grants_and_comments(project, kind):
    text = "it's $$ 100% \\ fine"
    model = {"name": "a", "description": text, "columns": [{"name": "Id", "description": "the id"}]}
    project.write({"models/a.yml": {"models": [model]}})
    config = {"materialized": kind, "persist_docs": {"relation": True, "columns": True}}
    for grantee in ("public", "analyst", "viewer"):
        project.table("a", 'select 1 as "Id"', grants={"select": [grantee]}, **config).run("run")
    readers = """select grantee::regrole from pg_class, aclexplode(relacl)
        where relname = 'a' and grantee <> relowner"""
    assert project.column(readers) == ["viewer"]
    project.run("docs generate")
    entry = project.artifact("catalog.json")["nodes"]["model.test.a"]
    assert (entry["metadata"]["comment"], entry["metadata"]["owner"]) == (text, "builder")
    assert entry["columns"]["Id"] == {"name": "Id", "index": 1, "type": "integer", "comment": "the id"}


def test_contracts(project):
    columns = [
        {"name": "id", "data_type": "int", "constraints": [{"type": "check", "expression": "id > 0"}]},
        {"name": "code", "data_type": "varchar(3)"},
    ]
    project.write({"models/a.yml": {"models": [{"name": "a", "columns": columns}]}})
    contract = {"enforced": True}
    project.table("a", "select 'abc' as code, 1 as id", contract=contract).run("run")
    assert (
        "SQLSTATE 23514"
        in project.table("a", "select 0 as id, 'x' as code", contract=contract).run("run", code=1).output
    )
    assert (
        "LONGINTEGER"
        in project.table("a", "select 1::int8 as id, 'x' as code", contract=contract)
        .run("run", code=1)
        .output
    )
    assert project.query("select * from main.a") == [("1", "abc")]


def test_functions(project):
    arguments = [{"name": "n", "data_type": "integer", "default_value": "21"}]
    function = {"name": "twice", "arguments": arguments, "returns": {"data_type": "integer"}}
    function["config"] = {"grants": {"execute": ["analyst"]}}
    project.write({"functions/twice.sql": "select n * 2", "functions/f.yml": {"functions": [function]}})
    project.table("a", "select {{ function('twice') }}() as n", materialized="view")
    for _ in range(2):
        project.run("build")
    assert project.column("select n from main.a") == ["42"]
    project.query("revoke execute on function main.twice from public")
    function["config"] = {"grants": {"execute": ["viewer"]}}
    project.write({"functions/f.yml": {"functions": [function]}}).run("build")
    may_run = "select has_function_privilege('{}', 'main.twice(integer)', 'execute')"
    assert [project.column(may_run.format(role)) for role in ("analyst", "viewer")] == [["f"], ["t"]]


def test_seeds_are_copied_as_dbt_reads_them(project):
    rows = 'id§Odd (name)§at\n1§5" nail§2024-01-01T12:00:00+02:00\n2§null§\n3§"a,\n\\."§\n4§""§\n'
    project.configure(seeds={"+delimiter": "§"}).write({"seeds/s.csv": rows})
    for _ in range(2):
        project.run("seed")
    assert project.query("""select coalesce("Odd (name)", 'none'), at from main.s order by id""") == [
        ('5" nail', "2024-01-01 10:00:00"),
        ("none", ""),
        ("a,\n\\.", ""),
        ("none", ""),
    ]
    assert "from stdin" in project.read("target/run/test/seeds/s.csv")


def test_hooks_keep_to_their_side_of_the_transaction(project):
    project.query("create table main.log (word text)")
    hooks = [
        {"sql": f"insert into main.log values ('{inside}')", "transaction": inside}
        for inside in (True, False)
    ]
    project.table("a", "select 1 / 0 as id", pre_hook=hooks).run("run", code=1)
    assert project.column("select word from main.log") == ["False"]
    vacuum = {"sql": "vacuum {{ this }}", "transaction": False}
    for _ in range(2):
        project.table("a", "select 1 as id", pre_hook="select 1; commit", post_hook=vacuum).run("run")


def test_freshness(project):
    project.query("create table main.raw as select now() - interval '3 hours' as at")
    config = {"loaded_at_field": "at", "freshness": {"warn_after": {"count": 2, "period": "hour"}}}
    source = {"name": "main", "tables": [{"name": "raw", "config": config}]}
    project.write({"models/s.yml": {"sources": [source]}}).run("source freshness")
    assert [result["status"] for result in project.artifact("sources.json")["results"]] == ["warn"]


def test_python_models_keep_values_whole(project):
    kept = """1 as "Id", '' as empty, null::text as absent, e'a,"\\n' as odd,
        12345678901234567890.123 as exact,
        0.1::float8 as rough, true as flag, date '2024-02-29' as day, timestamptz '2024-01-01 10:00+02' as at,
        interval '1 year -2 days 3 hours' as span, '\\x00ff'::bytea as bytes, '{"a": 1}'::jsonb as doc"""
    project.table("a", f"select {kept}, array['x', 'y,\"'] as items")
    code = "def model(dbt, session):\n    dbt.config(materialized='incremental')\n    return dbt.ref('a')\n"
    project.write({"models/b.py": code})
    for arguments in ("run", "run --full-refresh", "run"):
        project.run(arguments)
    assert (
        project.query("select * from main.b")
        == project.query(f'select {kept}, \'["x", "y,\\""]\'::jsonb') * 2
    )
    assert project.relations() == {"a": "r", "b": "r"}


def test_python_models_get_long_numerics_exactly_or_fail(project):
    long = "1234567890123456789012345678901234567890.5"
    project.write({"models/b.py": "def model(dbt, session):\n    return dbt.ref('a')\n"})
    padded = "12345678901234567890.25" + "0" * 30
    project.table("a", f"select {padded} as n, 'NaN'::numeric as odd, 1e60 as big, array[{long}] as items")
    project.run("run")
    kept = f"select n = {padded}, odd, big, items ->> 0 from main.b"
    assert project.query(kept) == [("t", "NaN", "1e+60", long)]
    for values in (f"({long})", "('NaN'::numeric), (12345678901234567890.1)", "(1e400)"):
        output = project.table("a", f"select * from (values {values}) as v (n)").run("run", code=1).output
        assert 'the column "n"' in output and "rounded" in output
    assert project.query(kept) == [("t", "NaN", "1e+60", long)]


def test_long_names_are_refused_or_kept_apart(project):
    stem = "x" + "é" * 30
    for ending in "ab":
        project.table(
            ending,
            f"select '{ending}' as v from pg_sleep(0.2)",
            alias=stem + ending,
            materialized="incremental",
        )
    for arguments in ("run", "run --full-refresh", "run"):
        project.run(arguments)
    assert project.column(f'select v from main."{stem}b"') == ["b", "b"]
    assert (
        "63 bytes" in project.table("c", "select 1", alias=stem + "abc").run("run --select c", code=1).output
    )


def test_long_schemas_work_unless_they_collide(project):
    project.table("a", "select 1 as id", schema="s" * 70 + "a", materialized="incremental")
    for _ in range(2):
        project.run("run")
    assert project.column(f"select count(*) from main_{'s' * 70}.a") == ["2"]
    assert "would cut both" in project.table("b", "select 1", schema="s" * 70 + "b").run("run", code=2).output


@pytest.mark.parametrize(("quoted", "stored"), [(True, '"Sales"."Orders"'), (False, "sales.orders")])
def test_mixed_case_names(project, quoted, stored):
    project.profile(schema="Sales").configure(quoting={"schema": quoted, "identifier": quoted})
    project.table("Orders", 'select 1 as "Id"', materialized="incremental").run("run")
    project.query(f"create view main.by_hand as select * from {stored}")
    project.run("run --full-refresh")
    project.run("run")
    assert project.column('select "Id" from main.by_hand') == ["1", "1"]


def test_counting_and_adding_dates(project):
    start, end = "'2023-12-30 23:59:59.9'", "'2024-01-07 00:00:01'"
    parts = {"year": 1, "quarter": 1, "month": 1, "week": 2, "day": 8, "hour": 169, "millisecond": 604801100}
    fields = [f'{{{{ datediff("{start}", "{end}", "{part}") }}}} as "{part}"' for part in parts]
    fields.append("""{{ last_day("date '2024-01-07'", "quarter") }} as last""")
    project.table("a", "select " + ", ".join(fields)).run("run")
    assert project.query("select * from main.a") == [(*map(str, parts.values()), "2024-03-31")]
