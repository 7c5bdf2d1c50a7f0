"""Times three loads, beside each engine's own bulk load with known types, and beside dlt."""

from __future__ import annotations

import functools
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import duckdb
from generate import PROFILES, write
from measure import Sample, against, flags, median, report, run, scratch
from server import new_database, postgres

OFFLINE_DUCKDB: dict[str, Any] = {"autoinstall_known_extensions": False}
COLUMNS = {
    "id": ("bigint", "n"),
    "till": ("text", "'T' || lpad((n % 997)::text, 4, '0')"),
    "sold_at": ("timestamp", "timestamp '2025-01-01' + to_seconds(n * 3)"),
    "article": ("bigint", "hash(n) % 50000"),
    "quantity": ("bigint", "1 + n % 7"),
    "price": ("decimal(18, 2)", "(hash(n + 1) % 99999) * 0.01"),
    "payment": ("text", "['card', 'cash', 'gift voucher'][1 + n % 3]"),
}
TABLE = "(" + ", ".join(f"{name} {kind}" for name, (kind, _) in COLUMNS.items()) + ")"
# The engine that is loaded, and where the rows come from.
CASES = {
    "csv": ("duckdb", {"files": "sales.csv"}),
    "jsonl": ("postgres", {"files": "sales.jsonl"}),
    "sql": ("duckdb", {"sql": {"connection": "postgres", "table": "public.sales"}}),
}


class Case:
    def __init__(self, name: str, folder: Path, server: Any, rows: int) -> None:
        self.name, self.folder, self.server, self.rows = name, folder, server, rows
        self.engine, origin = CASES[name]
        self.variables = new_database(server) | {"RUNTIME__DLTHUB_TELEMETRY": "false"}
        self.file = folder / "bench.duckdb"
        table = {"name": "sales", "config": {"meta": {"lauter": {"load": {"from": origin}}}}}
        write(folder / "models/sources.yml", json.dumps({"sources": [{"name": "raw", "tables": [table]}]}))
        if name == "sql":
            self.psql(f"create table sales {TABLE}", r"\copy sales from sales.csv csv header", "vacuum sales")

    def psql(self, *statements: str) -> None:
        commands = [f"--command={statement}" for statement in statements]
        subprocess.run([*self.server.client("bench"), *commands], cwd=self.folder, check=True)

    def duckdb(self, sql: str) -> list[Any]:
        with duckdb.connect(str(self.file), config=OFFLINE_DUCKDB) as connection:
            return list(connection.execute(sql).fetchall())

    def sample(self, command: list[str] | None) -> Sample:
        """Loads into an empty warehouse: with the command, or else with the engine alone."""
        self.file.unlink(missing_ok=True)
        self.psql("set client_min_messages = error", "drop schema if exists raw cascade", "checkpoint")
        taken = run(command, self.folder, self.variables) if command else self.engine_alone()
        count = "select count(*) from raw.sales"
        [[loaded]] = self.duckdb(count) if self.engine == "duckdb" else self.server.query(count, "bench")
        if int(loaded) != self.rows:
            sys.exit(f"{command} loaded {loaded} rows")
        return taken

    def engine_alone(self) -> Sample:
        """Postgres cannot read JSON Lines, so it gets the same rows as CSV."""
        create = f"create schema raw; create table raw.sales {TABLE}"
        began = time.perf_counter()
        if self.name == "sql":
            self.psql(r"\copy sales to exported.csv csv header")
        if self.engine == "postgres":
            self.psql(create, r"\copy raw.sales from sales.csv csv header")
        else:
            path = self.folder / ("exported.csv" if self.name == "sql" else "sales.csv")
            self.duckdb(f"{create}; copy raw.sales from '{path}' (header, auto_detect false)")
        return Sample(time.perf_counter() - began, 0)


def write_project(folder: Path, rows: int, cases: list[str]) -> None:
    write(folder / "dbt_project.yml", "name: bench\nprofile: bench\n")
    write(folder / "profiles.yml", PROFILES)
    values = ", ".join(f"({value})::{kind} as {name}" for name, (kind, value) in COLUMNS.items())
    with duckdb.connect(config=OFFLINE_DUCKDB) as connection:
        for name in ["sales.csv", "sales.jsonl"] if "jsonl" in cases else ["sales.csv"]:
            connection.execute(
                f"copy (select {values} from range({rows}) as numbers (n)) to '{folder / name}'"
            )


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--rows", type=int, default=6_400_000)
    parser.add_argument("--cases", nargs="+", choices=list(CASES), default=list(CASES))
    parser.add_argument("--dlt", help="a Python that has dlt; it runs once for each case and set-up")
    parser.add_argument("--set-ups", nargs="*", choices=["default", "arrow"], default=["default", "arrow"])
    options = parser.parse_args()
    with scratch() as folder, postgres() as server:
        write_project(folder, options.rows, options.cases)
        for name in options.cases:
            case = Case(name, folder, server, options.rows)
            command = [options.tool, "load", "--target", case.engine]
            ours = median(functools.partial(case.sample, command), options.runs)
            own = median(functools.partial(case.sample, None), options.runs).seconds
            figures = {
                "seconds": ours.seconds,
                "mb": ours.megabytes,
                "own_seconds": own,
                "over_own": ours.seconds / own,
            }
            for set_up in options.set_ups if options.dlt else []:
                peer = [
                    options.dlt,
                    str(Path(__file__).resolve().with_name("load_with_dlt.py")),
                    name,
                    set_up,
                ]
                figures |= against(f"dlt_{set_up}", ours, case.sample(peer))
            report(f"load {name} into {case.engine}", rows=options.rows, **figures)


if __name__ == "__main__":
    main()
