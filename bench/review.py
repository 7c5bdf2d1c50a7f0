"""Times `diff` beside a plain full join and between engines, and `validate` beside `build`."""

from __future__ import annotations

import functools
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import duckdb
from generate import PROFILES, generate, write
from measure import Sample, flags, fresh_copy, median, report, run, scratch
from server import new_database, postgres

NO_DOWNLOADS: dict[str, Any] = {"autoinstall_known_extensions": False}
COLUMNS = ["customer_id", "status", "amount", "quantity", "ordered_at"]
ORDERS = """
select {key} as id, n * 7919 % 100003 as customer_id, 'status ' || n % 7 as status,
  cast(n * 31 % 99999 * 0.01 as numeric(12, 2)) as amount,
  n % 9 + case when n % {every} = 0 then {change} else 0 end as quantity,
  timestamp '2025-01-01' + n * interval '1 second' as ordered_at
from generate_series(cast(1 as bigint), {rows}) as numbers (n)"""
# It gives the same counts as `diff`, but no samples, and it trusts the key.
FULL_JOIN = """
select count(*) filter (b.id is null), count(*) filter (a.id is null), count(*) filter ({any}), {each}
from prod.orders b full join main.orders a on a.id = b.id""".format(
    any=" or ".join(f"a.{name} is distinct from b.{name}" for name in COLUMNS),
    each=", ".join(f"count(*) filter (a.{name} is distinct from b.{name})" for name in COLUMNS),
)


KEYS = {"numbers": "n", "hashes": "md5(cast(n as text))"}


def write_orders_project(root: Path) -> None:
    write(root / "dbt_project.yml", "name: bench\nprofile: bench\n")
    write(root / "profiles.yml", PROFILES + "    prod: {type: duckdb, path: bench.duckdb, schema: prod}\n")
    write(
        root / "models/orders.sql", "{{ config(materialized='table', unique_key='id') }} {{ var('sql', '') }}"
    )


def time_diff(options: Any, root: Path, other: str, changed: int, variables: dict[str, str]) -> Sample:
    command = [options.tool, "diff", "--against", other, "--output", "json"]
    checked = subprocess.run(
        ["env", *map("=".join, variables.items()), *command], cwd=root, capture_output=True
    )
    if json.loads(checked.stdout)["results"][0].get("changed_columns") != {"quantity": changed}:
        sys.exit(f"diff did not find {changed} changes: {checked.stderr.decode()}")
    return median(functools.partial(run, command, root, variables), options.runs)


def time_full_join(root: Path, changed: int) -> float:
    """Opens the file afresh, as lauter must, but leaves Python's start out."""
    began = time.perf_counter()
    with duckdb.connect(str(root / "bench.duckdb"), config=NO_DOWNLOADS) as connection:
        [counts] = connection.execute(FULL_JOIN).fetchall()
    if counts[2] != changed:
        sys.exit(f"the join did not find {changed} changes")
    return time.perf_counter() - began


def build_orders(
    options: Any, root: Path, target: str, variables: dict[str, str], **settings: object
) -> None:
    """Without `every` and `change`, the rows are those before the change."""
    settings = {"key": "n", "rows": options.rows, "every": 1, "change": 0, **settings}
    sql = json.dumps({"sql": ORDERS.format(**settings)})
    run([options.tool, "run", "--target", target, "--vars", sql], root, variables)


def bench_one_file(options: Any, root: Path) -> None:
    """With every row changed, one in a hundred, and ten."""
    write_orders_project(root)
    for name, key in KEYS.items():
        build_orders(options, root, "prod", {}, key=key)
        for every in (1, 100, options.rows // 10):
            build_orders(options, root, "duckdb", {}, key=key, every=every, change=1)
            changed = options.rows // every
            ours = time_diff(options, root, "prod", changed, {})
            join = statistics.median(time_full_join(root, changed) for _ in range(options.runs))
            figures = {"seconds": ours.seconds, "join_seconds": join, "ratio": ours.seconds / join}
            report("diff in one file", rows=options.rows, key=name, changed=changed, **figures)


def bench_two_engines(options: Any, root: Path) -> None:
    """With every row changed, and at two sizes, to show how memory grows."""
    write_orders_project(root)
    with postgres() as server:
        variables = new_database(server)
        for rows in (options.rows // 2, options.rows):
            build_orders(options, root, "postgres", variables, rows=rows)
            build_orders(options, root, "duckdb", {}, rows=rows, change=1)
            ours = time_diff(options, root, "postgres", rows, {**variables, "DBT_TARGET": "duckdb"})
            report("diff between engines", rows=rows, seconds=ours.seconds, mb=ours.megabytes)


def bench_validate(options: Any, template: Path) -> None:
    def sample(*command: str) -> Sample:
        project = fresh_copy(template, template.with_name("work"))
        run([options.tool, "seed"], project)
        return run([options.tool, *command], project)

    generate(template, options.models)
    ours = median(functools.partial(sample, "validate"), options.runs)
    build = median(functools.partial(sample, "build", "--exclude", "resource_type:seed"), options.runs)
    figures = {"seconds": ours.seconds, "build_seconds": build.seconds, "ratio": ours.seconds / build.seconds}
    report("validate", models=options.models, **figures)


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--models", type=int, default=2000)
    cases = {"validate": bench_validate, "one_file": bench_one_file, "two_engines": bench_two_engines}
    parser.add_argument("--only", choices=cases)
    options = parser.parse_args()
    with scratch() as folder:
        for name in [options.only] if options.only else cases:
            cases[name](options, folder / name)


if __name__ == "__main__":
    main()
