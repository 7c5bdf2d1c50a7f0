"""`load`, `diff` and `lineage` on the emulator."""

import json
import shutil

import pytest

from harness import REPOSITORY
from harness.load_modes import check_audit_of_each_mode, declare_each_mode, follow_changing_sources

pytestmark = pytest.mark.heavy


def test_the_market_example_loads_builds_and_equals_duckdbs(project):
    leftovers = shutil.ignore_patterns("target", "logs", "*.duckdb*", "profiles.yml")
    shutil.copytree(REPOSITORY / "examples/market", project.root, dirs_exist_ok=True, ignore=leftovers)
    duck = {"type": "duckdb", "path": "warehouse.duckdb", "schema": "dev"}
    project.write(
        {"profiles.yml": {"market": {"target": "dev", "outputs": {"dev": project.output, "duckdb": duck}}}}
    )
    project.run("build --load --target duckdb")
    project.run("build --load")
    project.run("load")
    assert project.results()["feed.prices"]["adapter_response"]["rows_affected"] == 0
    tables = ("fct_daily_prices", "dim_dates", "dim_tickers")
    sizes = ", ".join(f"(select count(*) from dev.{table}) as {table}" for table in tables)
    assert project.query(f"select {sizes}") == [(5010, 501, 10)]
    # The emulator would also take a quoted name in lower case, which Snowflake does not.
    assert not [
        sql
        for sql in project.statements()
        if ('"ticker"' in sql or '"date"' in sql) and "_lauter_loads" not in sql
    ]

    compare = "diff --against duckdb --exit-code --select"
    project.run(f"{compare} resource_type:model")
    project.run(
        "run-operation", "--sql", "update dev.dim_tickers set sector = 'Revised' where ticker = 'ALDR'"
    )
    assert "Revised" in project.run(f"{compare} dim_tickers", code=1).stdout


def test_each_mode_keeps_exact_values_and_follows_new_columns(project):
    declare_each_mode(project)
    first = (
        r'{"id": 1, "code": "007", "blank": "", "n": 1, "amount": 12345678901234567.89, "tags": ["it\"s"]}'
    )
    project.write({'in/a"\\.jsonl': first + "\n"}).run("load")
    assert project.query("select code, blank, amount::varchar as a, to_json(tags) as t from raw.merged") == [
        ("007", "", "12345678901234567.89", r'["it\"s"]')
    ]
    project.write({"in/b.jsonl": '{"id": 1, "n": 2}\n{"id": 2, "n": 2.5, "more": true}\n'}).run("load")
    assert project.query("select id, n, more from raw.merged order by id") == [(1, 2, None), (2, 2.5, True)]
    for name in ("appended", "replaced"):
        assert project.query(f"select n from raw.{name} order by n") == [(1,), (2,), (2.5,)]


def test_tables_follow_sources_that_change(project):
    follow_changing_sources(
        project, lambda table, columns: sorted(project.query(f"select {columns} from raw.{table}"))
    )


def test_lineage_follows_flatten_and_paths(project):
    project.write(
        {
            "models/raw.sql": """select 1 as id, parse_json('{"items": [{"data": {"id": 7}}]}')
              as payload, 'x' as other""",
            "models/flat.sql": r"""
                select r.id, f.value:data.id::int as item_id, value:"data".tags[0] as tag, 'it\'s'
                  as fixed // a note
                from {{ ref('raw') }} r, lateral flatten(input => r.payload:items, outer => true) f
                """,
        }
    )
    report = json.loads(project.run("lineage --select flat --output json").stdout)
    edges = {
        (edge["from"]["column"].lower(), edge["to"]["column"].lower())
        for edge in report["edges"]
        if edge["to"]["name"] == "flat" and edge["to"]["column"]
    }
    assert edges == {("id", "id"), ("payload", "item_id"), ("payload", "tag")}, str(report["unresolved"])
    assert report["unresolved"] == []


def test_a_load_is_audited(project):
    check_audit_of_each_mode(project)
