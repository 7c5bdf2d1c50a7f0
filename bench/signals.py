"""Times from SIGINT or SIGTERM until lauter has written its results and ended, and no query of it runs."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from generate import PROFILES, write
from measure import flags, report, scratch
from server import new_database, postgres

THREADS = 4
LOOPS = "{% for a in range(99999) %}{% for b in range(99999) %}{% set c = b ~ 'x' %}{% endfor %}{% endfor %}"
ENDLESS = {
    "duckdb": "select count(*) as n from range(1000000000000) t(n) where hash(n) = 1",
    "postgres": "select 1 as n from pg_sleep(1000)",
    "template": "{% if execute %}" + LOOPS + "{% endif %}",
}
SLEEPERS = "select pid from pg_stat_activity where wait_event = 'PgSleep'"


def seconds_to_stop(tool: str, project: Path, number: int, server: Any) -> float:
    """Each thread is in the middle of a model when the signal comes."""
    results = project / "target/run_results.json"
    results.unlink(missing_ok=True)
    variables = {**os.environ, **(new_database(server) if server else {})}
    with subprocess.Popen([tool, "run"], cwd=project, env=variables, stdout=subprocess.PIPE) as process:
        assert process.stdout
        for _ in range(THREADS):
            next(line for line in process.stdout if b"START" in line)
        time.sleep(0.5)
        while server and process.poll() is None and len(server.query(SLEEPERS)) < THREADS:
            time.sleep(0.05)
        began = time.perf_counter()
        process.send_signal(number)
        process.communicate()
    while server and server.query(SLEEPERS):
        pass
    seconds = time.perf_counter() - began
    statuses = [result["status"] for result in json.loads(results.read_bytes())["results"]]
    if statuses != ["skipped"] * THREADS:
        sys.exit(f"the models were not interrupted, but ended with {statuses}")
    return seconds


def main() -> None:
    options = flags(__doc__).parse_args()
    with scratch() as project, postgres() as started:
        write(project / "dbt_project.yml", "name: bench\nprofile: bench\nmodels: {+materialized: table}\n")
        write(project / "profiles.yml", PROFILES)
        for case, sql in ENDLESS.items():
            for at in range(THREADS):
                write(project / f"models/m{at}.sql", sql)
            server = started if case == "postgres" else None
            for number in (signal.SIGINT, signal.SIGTERM):
                times = [seconds_to_stop(options.tool, project, number, server) for _ in range(options.runs)]
                report(case, signal=number.name, worst_seconds=max(times))


if __name__ == "__main__":
    main()
