"""Rows from a program, and from another database."""

import json
import sys

import pytest


def test_a_command_gets_the_cursor_as_it_wrote_it(local):
    code = """
        import json, os
        got = "since " + os.getenv("LAUTER_CURSOR", "-")
        print(json.dumps({"at": "2024-03-01T10:00:00.5+02:00", "got": got}))
    """
    local.script(code, cursor={"column": "at", "lookback": "1 day"}).load()
    local.load()
    assert local.rows("got") == ["since -", "since 2024-02-29T10:00:00.5+02:00"]


def test_a_command_that_fails_loads_nothing(project):
    project.script("print('{\"id\": 1}')", mode="replace").load()
    code = "import os, sys\nprint('{\"id\": 2}')\nsys.exit('refused ' + os.environ['KEY'])"
    origin = {"command": [sys.executable, "fetch.py"], "env": {"KEY": {"env": "SHOP_KEY"}}}
    project.write({"fetch.py": code}).source(origin, mode="replace")
    message = project.refusal(env={"SHOP_KEY": "sesame-42"})
    assert "exit code 1" in message and "refused *****" in message
    assert "sesame-42" not in project.read("logs/dbt.log")
    assert (
        "fetch.py`:2: it is not valid JSON" in project.script("print('{}\\nDone!')", mode="replace").refusal()
    )
    assert "127" in project.source({"command": ["./no-such-program"]}, mode="replace").refusal()
    assert project.rows("id") == ["1"]


def test_a_command_without_rows_still_makes_its_table(project):
    project.script("", key="id", cursor="at").load()
    assert project.query("select count(_load_id) from raw.items") == [("0",)]
    project.script("""print('{"id": 1, "at": 2}')""", key="id", cursor="at").load()
    assert project.rows() == [("1", "2")]


COLUMNS = {
    "id": ("integer", "1"),
    "small": ("smallint", "-7"),
    "cents": ("decimal(19,2)", "12345678901234567.89"),
    "code": ("text", "007"),
    "blank": ("text", ""),
    "ratio": ("double", "0.30000000000000004"),
    "flag": ("boolean", "true"),
    "day": ("date", "infinity"),
    "moment": ("timestamp", "2024-01-02 03:04:05.000006"),
    "zoned": ("timestamp with time zone", "2024-01-02 03:04:05+00"),
    "clock": ("time", "03:04:05.5"),
    "token": ("uuid", "123e4567-e89b-12d3-a456-426614174000"),
    "doc": ("json", "[12345678901234567.89]"),
}


@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_exact_types_survive_from_any_engine(project, new_warehouse, engine):
    upstream = new_warehouse(engine)
    casts = [
        f"cast('{text}' as {kind.replace('double', 'float8')}) as {name}"
        for name, (kind, text) in COLUMNS.items()
    ]
    more = "array[1, 2] as list, cast('ab' as bytea) as bytes, cast(null as integer) as absent"
    upstream.query(f"create table things as select {', '.join(casts)}, {more}")
    project.profile({"erp": upstream.output})
    origin = {"sql": {"connection": "erp", "table": "things"}}
    project.sources({"items": {"from": origin}, "merged": {"from": origin, "key": "id"}}).load()

    kinds = {name: kind for name, (kind, _) in COLUMNS.items()}
    for table in ("items", "merged"):
        assert project.types(table) == kinds | {"list": "json", "bytes": "bytea", "absent": "integer"}
        [(*texts, items, binary, absent)] = project.rows(table=table)
        assert texts == [text for _, text in COLUMNS.values()]
        assert (json.loads(items), binary in ("ab", "\\x6162"), absent) == ([1, 2], True, None)


def test_what_only_postgres_has_loses_nothing(project, new_warehouse):
    upstream = new_warehouse("postgres")
    project.profile({"erp": upstream.output})
    query = f"""select 0.{"1" * 30}::numeric as fine, {"9" * 40}.5 as vast, '10.0.0.1'::inet as host,
                date '0044-03-15 BC' as ides;"""
    project.source({"sql": {"connection": "erp", "query": query}}).load()
    assert project.rows("fine", "vast", "host") == [
        ("0." + "1" * 30, "9" * 40 + ".5", project.rows("host")[0])
    ]
    assert project.rows("host")[0].startswith("10.0.0.1")
    assert "BC" in project.rows("ides")[0]


@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
@pytest.mark.parametrize(
    "rows", [{"table": "orders"}, {"query": "select * from orders where changed >= '{cursor}'"}]
)
def test_a_cursor_is_sent_to_the_database(local, new_warehouse, engine, rows):
    upstream = new_warehouse(engine)
    upstream.query(
        "create table orders (id integer, changed timestamp);"
        "insert into orders values (1, '2024-01-01'), (2, '2024-01-05')"
    )
    local.profile({"erp": upstream.output}).source(
        {"sql": {"connection": "erp", **rows}}, cursor="changed"
    ).load()
    upstream.query("insert into orders values (3, '2024-01-05'), (4, '2024-01-06')")
    local.load()
    assert local.rows("id") == ["1", "2", "3", "4"]
    assert (local.counts()["repeated_rows"], local.counts()["older_rows"]) == (1, 0)


def test_a_connection_may_be_the_target_but_must_exist(project):
    project.source({"sql": {"connection": "prod", "query": "select 1 as id"}}).load()
    assert project.rows("id") == ["1"]
    assert "no target named 'erp'" in project.source({"sql": {"connection": "erp", "table": "t"}}).refusal()
    assert (
        "'a' and 'A'"
        in project.source({"sql": {"connection": "dev", "query": 'select 1 as a, 2 as "A"'}}).refusal()
    )


@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_a_query_that_fails_late_loads_nothing(local, new_warehouse, engine):
    upstream = new_warehouse(engine)
    upstream.query("create table t as select * from generate_series(1, 300000) as numbers (n)")
    query = "select cast(case when n < 299999 then '1' else 'late' || n end as integer) as n from t"
    local.profile({"erp": upstream.output}).source({"sql": {"connection": "erp", "query": query}})
    assert "late299999" in local.refusal()
    assert local.types() == {}


def test_a_bad_row_keeps_no_secret(local):
    local.write({"fetch.py": "import os; print('{\"id\": 1}'); print('denied:', os.environ['KEY'])"})
    local.source({"command": [sys.executable, "fetch.py"], "env": {"KEY": "{env: TOKEN}"}}, bad_rows="keep")
    local.load(env={"TOKEN": "s3cret"})
    [content] = local.rows("content", table="items__bad_rows")
    assert content.startswith("denied:") and "s3cret" not in content


def test_a_byte_order_mark_in_the_first_value_stays(project):
    project.source({"sql": {"connection": "prod", "query": "select chr(65279) || 'a' as v"}}).load()
    assert project.query("select length(v) from raw.items") == [("2",)]
