"""Takes each project of examples/ through its steps.yml.

A step does one thing (`run`, `sql`, `sql_file`, `edit` or `copy`) and may `expect` some things.
recorded.json holds what dbt-core 1.11.7 gave for the same steps; `make record` writes it. A raw.sql stands in
for the example's loads, with fixed times.
"""

import datetime
import decimal
import hashlib
import json
import shutil
from collections import Counter
from pathlib import Path

import yaml

from harness import REPOSITORY
from harness.project import NO_DOWNLOADS, node_name

HERE = Path(__file__).parent
EXAMPLES = sorted(path.parent.name for path in HERE.glob("*/steps.yml"))


def comparable(rows):
    """Rows in the one form that the warehouse, YAML and JSON can all give."""

    def cell(value):
        if isinstance(value, (decimal.Decimal, float)):
            return int(value) if value == int(value) else float(value)
        return str(value) if isinstance(value, datetime.date) else value

    return [[cell(value) for value in row] for row in rows]


def digest(rows):
    lines = sorted(json.dumps(row, ensure_ascii=False) for row in rows)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def some_of(actual, wanted):
    return {key: actual.get(key, "absent") for key in wanted}


class Step:
    """Has a `do_` method for each action and a `check_` method for each expectation."""

    def __init__(self, project, spec, recorded, is_recording):
        self.project = project
        self.spec = spec
        self.recorded = recorded
        self.is_recording = is_recording
        self.run = None
        self.results = []

    def perform(self):
        (action,) = self.spec.keys() - {"name", "env", "expect"}
        getattr(self, f"do_{action}")(self.spec[action])
        for key, wanted in self.spec.get("expect", {}).items():
            if key != "exit":
                getattr(self, f"check_{key}")(wanted)

    def do_run(self, command):
        code = self.spec.get("expect", {}).get("exit", 0)
        self.run = self.project.run(command, code=code, env=self.spec.get("env"))
        if command.startswith("ls"):
            self.compare_with_dbt("stdout", self.run.lines)
            return
        artifact = "sources.json" if command.startswith("source") else "run_results.json"
        self.results = self.project.artifact(artifact)["results"]
        self.compare_with_dbt("nodes", self.by_id("status"))
        self.compare_with_dbt("failures", self.by_id("failures"))

    def compare_with_dbt(self, key, found):
        name = self.spec["name"]
        if self.is_recording:
            self.recorded.setdefault(name, {})[key] = found
        assert key in self.recorded.get(name, {}), (
            f"dbt's `{key}` of this step is not recorded: run `make record`"
        )
        assert found == self.recorded[name][key], self.run and self.run.output

    def do_sql(self, sql):
        self.project.query(sql)

    def do_sql_file(self, path):
        self.project.query(self.project.read(path))

    def do_edit(self, edit):
        text = self.project.read(edit["path"])
        assert text.count(edit["replace"]) == 1
        self.project.write({edit["path"]: text.replace(edit["replace"], edit["with"]).encode()})

    def do_copy(self, copy):
        self.project.write({copy["to"]: self.project.read(copy["from"]).encode()})

    def by_id(self, field):
        return {result["unique_id"]: result[field] for result in self.results if result.get(field)}

    def by_name(self, field):
        return {node_name(unique_id): value for unique_id, value in self.by_id(field).items()}

    def check_counts(self, wanted):
        statuses = self.by_id("status").items()
        assert Counter(f"{unique_id.split('.')[0]} {status}" for unique_id, status in statuses) == wanted

    def check_nodes(self, wanted):
        assert some_of(self.by_name("status"), wanted) == wanted

    def check_failures(self, wanted):
        assert some_of(self.by_name("failures"), wanted) == wanted

    def check_stdout(self, wanted):
        assert wanted in ("recorded", self.run.lines)

    def check_relations(self, wanted):
        kinds = self.project.query(
            """select table_schema || '.' || table_name, lower(replace(table_type, 'BASE ', ''))
               from information_schema.tables"""
        )
        assert some_of(dict(kinds), wanted) == wanted

    def check_queries(self, queries):
        for query in queries:
            rows = comparable(self.project.query(query["sql"]))
            if "sha256" in query:
                assert digest(rows) == query["sha256"], query["sql"]
            elif query["rows"] == "recorded":
                self.compare_with_dbt(" ".join(query["sql"].split()), rows)
            else:
                assert rows == comparable(query["rows"]), query["sql"]

    def check_files(self, files):
        for path, passages in files.items():
            for passage in passages:
                assert passage in self.project.read(path)

    def check_artifacts(self, artifacts):
        for path, values in artifacts.items():
            for pointer, wanted in values.items():
                found = json.loads(self.project.read(path))
                for key in pointer.split("/"):
                    found = found[key]
                assert found == wanted, pointer


def play(project, name, recorded, is_recording=False):
    """Takes the example `name` through its steps. `recorded` is checked against, or filled in."""
    leftovers = shutil.ignore_patterns("target", "logs", "*.duckdb*")
    shutil.copytree(REPOSITORY / "examples" / name, project.root, dirs_exist_ok=True, ignore=leftovers)
    shutil.copytree(HERE / name, project.root, dirs_exist_ok=True)
    profiles = yaml.safe_load(project.read("profiles.yml"))
    profiles[name]["outputs"]["duckdb"]["config_options"] = NO_DOWNLOADS
    project.write({"profiles.yml": profiles})
    project.env |= {"DUCKDB_PATH": str(project.database), "WAREHOUSE_SCHEMA": "analytics", "TZ": "UTC"}

    for spec in yaml.safe_load((HERE / name / "steps.yml").read_bytes())["steps"]:
        print("step:", spec["name"])
        Step(project, spec, recorded, is_recording).perform()
