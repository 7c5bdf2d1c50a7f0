"""Times a build on Trino beside dbt-trino, and measures lauter's memory while it merges into a large fact.

The server is the tests' own, and shares this machine with the tool. Each case runs once.
"""

from __future__ import annotations

import importlib
import json
import sys
from pathlib import Path
from typing import Any

from generate import generate, write
from measure import REPOSITORY, Sample, against, flags, report, run, scratch

ROWS_A_DAY = 200_000
FACT = """\
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id',
          properties={'partitioning': "ARRAY['month(day)']"}) }}
select d * 200000 + a * 1000 + b as id, date_add('day', d, date '2024-01-01') as day,
       (a * b + d) % 9999 as cents
{% set first, last = (var('days'), var('days')) if is_incremental() else (0, var('days') - 1) %}
from unnest(sequence({{ first }}, {{ last }})) days (d),
     unnest(sequence(0, 199)) thousands (a), unnest(sequence(0, 999)) units (b)
"""


def aim(project: Path, server: Any, schema: str) -> None:
    output = server.output(schema, threads=4)
    write(project / "profiles.yml", json.dumps({"bench": {"target": "t", "outputs": {"t": output}}}))


def generate_for_trino(project: Path, server: Any, schema: str, models: int) -> Path:
    generate(project, models)
    changes = {
        "numeric(": "decimal(",
        ">= '{{": ">= timestamp '{{",
        "unique_key=": "incremental_strategy='merge', unique_key=",
        "schema: main": f"schema: {schema}",
    }
    for path in [*project.rglob("*.sql"), project / "models/sources.yml"]:
        text = path.read_text()
        for old, new in changes.items():
            text = text.replace(old, new)
        path.write_text(text)
    aim(project, server, schema)
    return project


def run_counted(command: list[str], project: Path, server: Any) -> tuple[Sample, int]:
    """Also gives the number of statements that reached the server, which numbers them in its ids."""
    newest = "select cast(split_part(max(query_id), '_', 3) as integer) from system.runtime.queries"
    [(before,)] = server.query(newest)
    sample = run(command, project)
    [(after,)] = server.query(newest)
    return sample, after - before - 1


def time_builds(tools: dict[str, str], folder: Path, server: Any, models: int) -> None:
    """A small build warms the server up. lauter goes first, so what warmth is left favours the peer."""
    warm_up = generate_for_trino(folder / "warm_up", server, "warm_up", min(models, 20))
    projects = {name: generate_for_trino(folder / name, server, name, models) for name in tools}
    for project in (warm_up, *projects.values()):
        run([tools["lauter"], "seed"], project)
    run([tools["lauter"], "build"], warm_up)
    for case, words in {
        "first build": ["build", "--exclude", "resource_type:seed"],
        "second run": ["run"],
    }.items():
        ours, statements = run_counted([tools["lauter"], *words], projects["lauter"], server)
        figures = {"seconds": ours.seconds, "mb": ours.megabytes, "statements": statements}
        if "dbt1" in tools:
            theirs, statements = run_counted([tools["dbt1"], *words], projects["dbt1"], server)
            figures |= against("dbt1", ours, theirs) | {"dbt1_statements": statements}
        report(case, models=models, **figures)


def measure_merge(tool: str, project: Path, server: Any, rows: int) -> None:
    write(project / "dbt_project.yml", "name: bench\nprofile: bench\n")
    write(project / "models/fact.sql", FACT)
    aim(project, server, "large")
    for case, wanted in {"create the fact": rows, "merge a day": rows + ROWS_A_DAY}.items():
        sample = run([tool, "run", "--vars", f"days: {rows // ROWS_A_DAY}"], project)
        [(found,)] = server.query("select count(*) from large.fact")
        if found != wanted:
            sys.exit(f"the fact has {found} rows, not {wanted}")
        report(case, rows=found, seconds=sample.seconds, mb=sample.megabytes)


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--models", type=int, default=200, help="0 leaves the builds out")
    parser.add_argument("--rows", type=int, default=20_000_000, help="0 leaves the merge out")
    options = parser.parse_args()
    if options.rows % ROWS_A_DAY:
        parser.error(f"--rows must be a multiple of {ROWS_A_DAY}, which is one day")
    sys.path.insert(0, str(REPOSITORY / "tests"))
    tools = {"lauter": options.tool}
    if options.peer:
        tools["dbt1"] = options.peer
    with scratch() as folder, importlib.import_module("harness.trino").running_server() as server:
        if options.models:
            time_builds(tools, folder, server, options.models)
        if options.rows:
            measure_merge(options.tool, folder / "large", server, options.rows)


if __name__ == "__main__":
    main()
