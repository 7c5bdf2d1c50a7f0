"""`load`, `diff` and `lineage` on the scripted connection."""

import json

import pytest

from harness.load_modes import check_audit_of_each_mode, declare_each_mode, follow_changing_sources

pytestmark = pytest.mark.heavy


def test_each_mode_of_loading_speaks_tsql(project):
    declare_each_mode(project)
    project.write(
        {"in/a.jsonl": '{"id": 1, "code": "007é", "n": 1, "seen": "2024-01-02T03:04:05+02:00"}\n'}
    ).run("load")
    assert project.query("select code, seen from raw.merged") == [("007é", "2024-01-02T01:04:05+00:00")]
    project.write({"in/b.jsonl": '{"id": 1, "n": 2}\n{"id": 2, "n": 3, "more": true}\n'}).run("load")
    assert project.query("select id, n, more from raw.merged order by id") == [(1, 2, None), (2, 3, True)]
    for name in ("appended", "replaced"):
        assert project.query(f"select n from raw.{name} order by n") == [(1,), (2,), (3,)]
    assert project.unparsable() == []


def test_tables_follow_sources_that_change(project):
    follow_changing_sources(
        project, lambda table, columns: sorted(project.query(f"select {columns} from raw.{table}"))
    )
    assert project.unparsable() == []


def test_diff_compares_with_another_engine(project):
    profiles = {"dev": project.output, "duck": {"type": "duckdb", "path": "other.duckdb"}}
    project.write({"profiles.yml": {"test": {"target": "dev", "outputs": profiles}}})
    project.write({"seeds/s.csv": "id,price,flag,day\n1,1.5,true,2024-01-02\n"})
    for target in profiles:
        project.run(f"seed --target {target}")
    compare = "diff --select s --against duck --exit-code"
    project.run(compare)
    project.write({"seeds/s.csv": "id,price,flag,day\n1,2.75,true,2024-01-02\n"}).run("seed")
    assert "2.75" in project.run(compare, code=1).stdout
    assert project.unparsable() == []


def test_lineage_follows_top_brackets_and_convert(project):
    project.write(
        {
            "models/raw.sql": "select 1 as id, 2 as [unit price], 'x' as note, 3 as other",
            "models/picked.sql": """
                select top (5) [r].[id], convert(varchar(max), [unit price]) as [price text],
                  label = isnull(note, N'none')
                from {{ ref('raw') }} as [r] with (nolock) order by id
                """,
        }
    )
    report = json.loads(project.run("lineage --select picked --output json").stdout)
    edges = {
        (edge["from"]["column"], edge["to"]["column"])
        for edge in report["edges"]
        if edge["to"]["name"] == "picked" and edge["to"]["column"]
    }
    assert edges == {("id", "id"), ("unit price", "price text"), ("note", "label")}
    assert report["unresolved"] == []


def test_a_load_is_audited(project):
    check_audit_of_each_mode(project)
