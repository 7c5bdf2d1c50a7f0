"""Times lauter's commands on a generated project, beside dbt 1.x, dbt 2.x and DuckDB alone."""

from __future__ import annotations

import functools
import json
import os
import shutil
import sys
import time
from pathlib import Path

import duckdb
from bare_sql import statements_of
from generate import generate
from measure import Sample, against, flags, fresh_copy, median, report, run, scratch

CASES = ("start", "parse", "edit", "compile", "build")
# dbt 2.x would download a DuckDB driver if it found none. It gets the one that lauter uses.
OWN_DRIVER = {"LD_LIBRARY_PATH": os.environ["LAUTER_TOOLCHAIN"] + "/lib"}


def sample(tool: str, case: str, template: Path, variables: dict[str, str] | None = None) -> Sample:
    """Runs a case in a fresh copy, which stays beside the template as `work`."""
    project = fresh_copy(template, template.with_name("work"))
    if case == "edit":
        edited = min(project.glob("models/marts/*/*.sql"))
        run([tool, "parse"], project, variables)
        edited.write_text(edited.read_text() + "-- edited\n")
        return run([tool, "compile", "--select", edited.stem], project, variables)
    if case == "build":
        run([tool, "seed"], project, variables)
        shutil.copy(project / "bench.duckdb", template.with_name("seeded.duckdb"))
        return run([tool, "build", "--exclude", "resource_type:seed"], project, variables)
    return run([tool, "--help" if case == "start" else case], project, variables)


def nodes_done(case: str, project: Path) -> set[str]:
    if case == "start":
        return set()
    if case == "parse":
        return set(json.loads((project / "target/manifest.json").read_bytes())["nodes"])
    if case != "build":  # dbt 2.x records no results for `compile`
        return {path.name for path in project.glob("target/compiled/**/*.sql")}
    results = json.loads((project / "target/run_results.json").read_bytes())["results"]
    return {result["unique_id"] for result in results if result["status"] in ("success", "pass")}


def engine_seconds(folder: Path) -> float:
    statements = statements_of(folder / "work")
    path = shutil.copy(folder / "seeded.duckdb", folder / "bench.duckdb")
    began = time.perf_counter()
    with duckdb.connect(path, config={"autoinstall_known_extensions": False}) as connection:
        for statement in statements:
            connection.execute(statement).fetchall()
    return time.perf_counter() - began


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, help=", ".join(CASES))
    parser.add_argument("--peer2", help="dbt 2.x")
    parser.add_argument("--models", type=int, default=2000)
    options = parser.parse_args()
    with scratch() as folder:
        template = folder / "project"
        generate(template, options.models)
        for case in options.cases:
            ours = median(functools.partial(sample, options.tool, case, template), options.runs)
            nodes = nodes_done(case, folder / "work")
            if case != "start" and not nodes:
                sys.exit(f"{case}: lauter finished no nodes")
            figures = {"seconds": ours.seconds, "mb": ours.megabytes}
            if case == "build":
                engine = engine_seconds(folder)
                figures |= {"engine_seconds": engine, "over_engine": ours.seconds / engine}
            for name, peer, variables in (("dbt1", options.peer, {}), ("dbt2", options.peer2, OWN_DRIVER)):
                if not peer:
                    continue
                figures |= against(name, ours, sample(peer, case, template, variables))
                if len(nodes_done(case, folder / "work")) != len(nodes):
                    sys.exit(f"{case}: {name} did not finish the same number of nodes")
            report(case, models=options.models, nodes=len(nodes), **figures)


if __name__ == "__main__":
    main()
