"""Takes small_project/ through three days: a first run, an increment, and a change of columns."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.tools import python_prefix

pytestmark = pytest.mark.heavy

HERE = Path(__file__).parent
# The newest dbt-sqlserver that takes this dbt-core. The flags are what its next release does by default.
PEER_PINS = ("dbt-core==1.11.7", "dbt-sqlserver==1.11.3", "pyodbc==5.5.0")
FLAGS = {
    "dbt_sqlserver_use_default_schema_concat": True,
    "dbt_sqlserver_use_native_string_types": True,
    "send_anonymous_usage_stats": False,
}
COLUMNS = """
    select s.name + '.' + o.name as relation, o.type as kind, c.name, t.name as type_name,
      c.[precision], c.scale
    from sys.objects as o
    inner join sys.schemas as s on s.schema_id = o.schema_id
    inner join sys.columns as c on c.object_id = o.object_id
    inner join sys.types as t on t.user_type_id = c.user_type_id
    where s.name like 'dbo%' order by c.column_id"""
INDEXES = """
    select o.name, i.[definition] from sys.indexes as i
    inner join sys.objects as o on o.object_id = i.object_id"""
COLUMNSTORES = ["batched", "by_check", "by_time", "dearest", "has_units", "merged", "resent"]


def lay_out(project):
    shutil.copytree(HERE / "small_project", project.root, dirs_exist_ok=True)
    project.configure(flags=FLAGS, vars={"day": 3}).profile(password="sesame")


def build_words(day):
    """Each day builds its own batch and that of the day before."""
    window = ["--event-time-start", f"2024-01-0{max(day - 1, 1)}", "--event-time-end", f"2024-01-0{day + 1}"]
    return ["build", "--vars", f"day: {day}", *window]


def run_peer(project, words):
    done = subprocess.run(
        [python_prefix(*PEER_PINS) / "bin/dbt", *words],
        cwd=project.root,
        env=project.env
        | {"PYTHONPATH": f"{HERE / 'peer'}:{HERE}", "PYTHONDONTWRITEBYTECODE": "1", "DO_NOT_TRACK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def rows_of(project, relation):
    """A snapshot dates a deletion by the clock, and the project's own times are all in 2024."""
    rows = project.query(f"select * from {relation}")
    return sorted(re.sub(r"'(?!2024)\d{4}-\d\d-\d\dT[\d:.]+'", "now", repr(row)) for row in rows)


def effect_of(project):
    """What the last build reported, and all that is in the database."""
    results = project.results()
    effect = {name: (result["status"], result["failures"]) for name, result in results.items()}
    for relation, *column in project.query(COLUMNS):
        effect.setdefault(f"columns of {relation}", []).append(column)
        if f"rows of {relation}" not in effect:
            effect[f"rows of {relation}"] = rows_of(project, relation)
    return effect | {"indexes": sorted(project.query(INDEXES))}


def test_sqlfluff_parses_every_statement_and_rejects_a_planted_limit(project):
    lay_out(project)
    for day in (1, 2, 3):
        project.run(*build_words(day))
    recorded = " ".join(" ".join(batch for (batch,) in project.requests("execute")).split())
    merged = f'"{project.name}"."dbo"."merged"'
    for kind, part in {
        "first run": f"select * into {merged} from",
        "view, in a string": 'exec(N\'create or alter view "dbo"."orders"',
        "increment": f"merge into {merged}",
        "new column": f'alter table {merged} add "changed_at" datetime2(6)',
        "lost column": f'alter table {merged} drop column "price"',
        "new type": f'alter table {merged} add "units__dbt_alter" bigint',
        "snapshot": f'merge into "{project.name}"."dbo"."by_time"',
        "snapshot's new column": f'alter table "{project.name}"."dbo"."by_check" add "price" float',
        "test": "as should_error",
    }.items():
        assert part in recorded, kind

    # The stand-in takes `limit`, so these are recorded like any other: one bare, and one inside `exec`.
    planted = "select id as planted from {{ ref('merged') }} limit 1"
    project.write({"models/as_view.sql": planted})
    project.write({"models/as_table.sql": "{{ config(materialized='table') }}" + planted})
    project.run("run --select as_view as_table")
    rejected = project.unparsable()
    assert sorted(statement.split()[0] for statement in rejected) == ["create", "with"], rejected
    assert all(f"planted from {merged} limit 1" in statement for statement in rejected)


def test_each_day_has_the_same_effect_as_with_dbt_sqlserver(project, twin):
    lay_out(project)
    lay_out(twin)
    for day in (1, 2, 3):
        project.run(*build_words(day))
        run_peer(twin, build_words(day))
        effect, theirs = effect_of(project), effect_of(twin)
        pairs = {key: (effect.get(key), theirs.get(key)) for key in effect | theirs}
        differences = [f"{key}: {ours} but {other}" for key, (ours, other) in pairs.items() if ours != other]
        assert not differences, "\n".join([f"on day {day}", *differences])
    assert [name for name, _ in effect["indexes"]] == COLUMNSTORES
    # A column that changes its type moves to the end.
    assert effect["rows of dbo.merged"] == [
        "(1, 'shipped', None, 2)",
        "(2, 'placed', None, 1)",
        """(3, "it's odd", None, 7)""",
        "(4, 'shipped', '2024-01-03T09:00:00', None)",
        "(5, 'lost', '2024-01-03T10:00:00', 9)",
    ]
