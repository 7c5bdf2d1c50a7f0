"""`load`, `diff`, `drift` and `validate` on Trino."""

import json
import shutil

from harness import REPOSITORY
from harness.load_modes import check_audit_of_each_mode, declare_each_mode, follow_changing_sources


def declare(lake, **tables):
    entries = [
        {"name": name, "config": {"meta": {"lauter": {"load": load}}}} for name, load in tables.items()
    ]
    return lake.write(
        {"models/raw.yml": {"sources": [{"name": "raw", "schema": lake.schema, "tables": entries}]}}
    )


def test_the_market_example_loads_builds_and_equals_duckdbs(lake, trino):
    leftovers = shutil.ignore_patterns("target", "logs", "*.duckdb*")
    shutil.copytree(REPOSITORY / "examples/market", lake.root, dirs_exist_ok=True, ignore=leftovers)
    lake.env |= {"TRINO_PORT": str(trino.port), "TRINO_CATALOG": "lake", "WAREHOUSE_SCHEMA": lake.schema}
    lake.query("drop schema if exists raw_market cascade")
    lake.run("build --load --target duckdb")
    lake.run("build --load --target trino")
    lake.run("load --target trino")
    assert lake.results()["feed.prices"]["adapter_response"]["rows_affected"] == 0
    sizes = ", ".join(
        f"(select count(*) from {table})" for table in ("fct_daily_prices", "dim_dates", "dim_tickers")
    )
    assert lake.query(f"select {sizes}") == [(5010, 501, 10)]

    compare = "diff --target trino --against duckdb --exit-code --select"
    lake.run(f"{compare} resource_type:model")
    lake.query("update dim_tickers set sector = 'Revised' where ticker = 'ALDR'")
    assert "Revised" in lake.run(f"{compare} dim_tickers", code=1).stdout
    lake.run("validate --target trino")


def test_each_mode_keeps_exact_values_and_follows_new_columns(lake):
    declare_each_mode(lake, schema=lake.schema)
    first = '{"id": 1, "code": "007", "n": 1, "amount": 12345678901234567.89, '
    first += '"at": "2024-01-02T03:04:05.000006+02:00", "tags": ["it\'s"]}\n'
    lake.write({"in/1.jsonl": first}).run("load")
    assert lake.rows("merged", "code, cast(amount as varchar), to_iso8601(at), tags") == [
        ("007", "12345678901234567.89", "2024-01-02T01:04:05.000006Z", '["it\'s"]')
    ]
    lake.write({"in/2.jsonl": '{"id": 1, "n": 2}\n{"id": 2, "n": 2.5, "more": true}\n'}).run("load")
    everything = [(1, 1.0, None), (1, 2.0, None), (2, 2.5, True)]
    found = {
        name: lake.rows(name, "id, cast(n as double), more") for name in ("appended", "merged", "replaced")
    }
    assert found == {"appended": everything, "merged": everything[1:], "replaced": everything}


def test_tables_follow_sources_that_change(lake):
    follow_changing_sources(lake, lake.rows, lake.schema)


def test_a_load_that_died_is_settled_by_the_next(lake):
    declare(lake, t={"from": {"files": "*.csv"}, "mode": "append"}).write({"1.csv": "id\n1\n"}).run("load")
    [(state,)] = lake.query("select state from _lauter_loads")
    pending = json.dumps(json.loads(state) | {"load_id": "123"})
    lake.query(f"update _lauter_loads set load_id = '123', pending = '{pending}'")
    lake.query("create table _lauter_stage_123 as select id from t")
    lake.write({"2.csv": "id\n2\n"}).run("load")
    assert (lake.rows("t", "id"), lake.relations()) == ([(1,), (2,)], ["_lauter_loads", "t"])


def test_rows_leave_trino_with_their_types(lake):
    query = """select tinyint '1' as small, array[cast(row(1) as row(a integer))] as nested,
        x'00ff' as bytes,
        nan() as odd,
        -interval '1 02' day to hour as pause, timestamp '2024-07-01 12:00 Europe/Berlin' as at"""
    lake.profile({"local": {"type": "duckdb", "path": "local.duckdb"}})
    declare(lake, t={"from": {"sql": {"connection": "dev", "query": query}}, "mode": "replace"}).run(
        "load --target local"
    )
    check = f"""select count(*) as n from {lake.schema}.t
        where small = 1 and (nested->>'$[0].a') = '1' and hex(bytes) = '00FF'
        and pause = -interval 26 hours and "at" = timestamptz '2024-07-01 10:00:00+00' and isnan(odd)"""
    shown = lake.run("--quiet", "show", "--target", "local", "--output", "json", "--inline", check)
    assert json.loads(shown.stdout)["show"] == [{"n": 1}]


def test_diff_and_drift_compare_inside_the_warehouse(lake, trino):
    lake.profile({"prod": trino.output(lake.schema + "_prod")})
    sql = "select 1 as id, {{ var('v') }} as v {{ 'where false' if is_incremental() }}"
    lake.model("m", sql, "incremental", incremental_strategy="merge", unique_key="id")
    lake.run("run --vars 'v: 111'")
    lake.run("run --vars 'v: 222' --target prod")
    assert "222" in lake.run("diff --against prod --vars 'v: 0' --exit-code --select m", code=1).stdout
    lake.run("drift --vars 'v: 111' --exit-code --select m")
    assert "333" in lake.run("drift --vars 'v: 333' --exit-code --select m", code=1).stdout
    assert lake.relations() == ["m"]


def test_a_load_is_audited(lake):
    check_audit_of_each_mode(lake, lake.schema)
    assert lake.relations() == ["_lauter_loads", "appended", "merged", "replaced"]


def test_a_table_is_read_in_a_read_only_transaction(lake):
    lake.model("m", "select 1 as id", "table").run("run")
    lake.profile({"local": {"type": "duckdb", "path": "local.duckdb"}})
    declare(lake, t={"from": {"sql": {"connection": "dev", "table": "m"}}, "key": "id"})
    for _ in range(2):
        lake.run("load --target local")
    assert "allow_builds" in lake.run("run", code=2).output
    declare(lake, t={"from": {"sql": {"connection": "dev", "table": "nope"}}})
    assert "does not exist" in lake.run("load --target local", code=1).output
