"""Judges `validate` and `lineage` on real projects, which must be built, and which it edits and rebuilds.

A seeded edit counts as a mistake if a real build then fails. Lineage is compared with sqlglot's.
"""

from __future__ import annotations

import json
import logging
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import flags, report
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.lineage import lineage

Origins = set[tuple[str, str]]


@dataclass(frozen=True)
class Project:
    tool: str
    root: Path

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.tool, *arguments], cwd=self.root, capture_output=True, text=True)

    def report(self, *arguments: str) -> Any:
        return json.loads(self.run(*arguments, "--output", "json").stdout or "null")

    def artifact(self, name: str) -> Any:
        return json.loads((self.root / "target" / name).read_bytes())

    def failures(self, selection: str) -> set[str]:
        self.run("build", "--full-refresh", "--select", selection, "--exclude-resource-type", "unit_test")
        results = self.artifact("run_results.json")["results"]
        return {result["unique_id"] for result in results if result["status"] == "error"}

    def builds(self, unique_id: str) -> bool:
        self.run("build", "--select", "+" + unique_id.split(".")[2])
        results = self.artifact("run_results.json")["results"]
        statuses = {result["status"] for result in results if result["unique_id"] == unique_id}
        return statuses.isdisjoint({"error", "skipped"})

    def file_of(self, node: Any) -> Path:
        own = self.root / node["original_file_path"]
        packaged = self.root / "dbt_packages" / node["package_name"] / node["original_file_path"]
        return Path(packaged if packaged.exists() else own)


@dataclass(frozen=True)
class Edit:
    project: Project
    kind: str
    model: str
    path: Path
    text: str


def edits_of(project: Project, node: Any, own: set[str], inputs: set[str]) -> Iterator[Edit]:
    """Misspells a column that the model reads, or renames or drops one that it gives."""
    path = project.file_of(node)
    text = path.read_text()
    uncommented = re.sub(r"--.*|(?s:/\*.*?\*/|\{#.*?#\})", lambda found: " " * len(found[0]), text)

    def edit(kind: str, begin: int, end: int, new: str) -> Edit:
        return Edit(project, kind, ".".join(node["fqn"]), path, text[:begin] + new + text[end:])

    for word in re.finditer(r"(\bas\s+)?\b([A-Za-z_]\w*)\b(?![.(])", uncommented):
        name = word[2].lower()
        if word[1] and name in own:
            yield edit("renamed", word.end(), word.end(), "_new")
        elif not word[1] and name in inputs:
            yield edit("misspelt", word.end(), word.end(), name[-1])
    for line in re.finditer(r"(?m)^[ \t]+(?:[\w.]+ as |\w+\.)?(\w+),[ \t]*$", uncommented):
        if line[1].lower() in own:
            yield edit("dropped", line.start(), line.end(), "")


def try_edit(edit: Edit) -> str:
    """ "harmless", "false alarm", "found" or "missed". The project is left as it was."""
    project, selection = edit.project, f"{edit.model}+"
    original = edit.path.read_bytes()
    try:
        edit.path.write_text(edit.text)
        found = project.report("validate", "--select", selection, "--exclude-resource-type", "unit_test")
        failed = project.failures(selection) if found else set()
    finally:
        edit.path.write_bytes(original)
    if not found or project.failures(selection):
        return "harmless"  # It does not parse, or fails without the edit too.
    if failed:
        return "found" if found["errors"] else "missed"
    return "false alarm" if found["errors"] else "harmless"


def seed_mistakes(edits: list[Edit], wanted: int) -> None:
    """Takes projects and kinds in turn, so that no large project decides the figure."""
    random.Random(1).shuffle(edits)
    places: Counter[tuple[Path, str]] = Counter()

    def turn(edit: Edit) -> int:
        places[edit.project.root, edit.kind] += 1
        return places[edit.project.root, edit.kind]

    outcomes: Counter[str] = Counter()
    kinds: Counter[str] = Counter()
    for edit in sorted(edits, key=turn):
        if outcomes["found"] + outcomes["missed"] == wanted:
            break
        outcome = try_edit(edit)
        outcomes[outcome] += 1
        kinds[edit.kind] += outcome in ("found", "missed")
        if outcome in ("missed", "false alarm"):
            changed = set(edit.path.read_text().splitlines()) - set(edit.text.splitlines())
            report(outcome, kind=edit.kind, path=str(edit.path), line=sorted(changed))
    report("seeded mistakes", **outcomes, **kinds)


def sqlglot_origins(manifest: Any, node: Any, columns: dict[str, list[str]]) -> dict[str, Origins]:
    """By column, in lower case, without those that sqlglot gives up on. It is told the parents' columns."""
    parents = {f"parent_{n}": parent for n, parent in enumerate(node["depends_on"]["nodes"])}
    code = node["compiled_code"]
    written = {}
    for table, parent in parents.items():
        entry = manifest["nodes"].get(parent) or manifest["sources"].get(parent)
        written[entry["relation_name"] or f"__dbt__cte__{entry['alias']}"] = table
    for name in sorted(written, key=len, reverse=True):
        code = code.replace(name, written[name])
    schema = {
        table: dict.fromkeys(columns[id], "unknown") for table, id in parents.items() if columns.get(id)
    }
    try:
        roots = lineage(None, code, schema, dialect=manifest["metadata"]["adapter_type"], trim_selects=False)
    except (SqlglotError, RecursionError):
        return {}
    return {
        column.lower(): {
            (
                parents.get(leaf.expression.name, leaf.expression.name),
                leaf.name.split(".")[-1].strip('"').lower(),
            )
            for leaf in root.walk()
            if isinstance(leaf.expression, exp.Table)
        }
        for column, root in roots.items()
    }


def judge_lineage(project: Project, totals: Counter[str]) -> list[Edit]:
    """Also gives the edits that could be seeded, since lineage knows the columns."""
    traced = project.report("lineage", "--select", "fqn:* source:*")
    project.run("compile", "--full-refresh", "--no-inject-ephemeral-ctes", "--select", "resource_type:model")
    manifest = project.artifact("manifest.json")
    columns: dict[str, list[str]] = {}
    ours: dict[tuple[str, str], Origins] = {}
    for root in traced["roots"]:
        columns.setdefault(root["unique_id"], []).extend(filter(None, [root["column"]]))
    for edge in traced["edges"]:
        origin, target = edge["from"], edge["to"]
        if origin["column"]:
            entry = (origin["unique_id"] or origin["name"].split(".")[-1], origin["column"].lower())
            ours.setdefault((target["unique_id"], target["column"]), set()).add(entry)
    gaps = {(gap["unique_id"], gap["column"]) for gap in traced["unresolved"]}

    edits: list[Edit] = []
    counts: Counter[str] = Counter()
    for id, node in manifest["nodes"].items():
        if node["resource_type"] != "model":
            continue
        counts["models with unknown columns"] += (id, None) in gaps
        inputs = {name.lower() for parent in node["depends_on"]["nodes"] for name in columns.get(parent, [])}
        edits += edits_of(project, node, {name.lower() for name in columns[id]}, inputs)
        peer = sqlglot_origins(manifest, node, columns) if node.get("compiled_code") else {}
        for column in columns[id]:
            counts["columns"] += 1
            if (id, column) in gaps:
                continue
            counts["resolved"] += 1
            own = ours.get((id, column), set())
            theirs = peer.get(column.lower())
            counts["sqlglot gives up" if theirs is None else "agree" if theirs == own else "disagree"] += 1
            if theirs is not None and theirs != own:
                sides = {"only_ours": sorted(own - theirs), "only_sqlglot": sorted(theirs - own)}
                report("disagreement", column=f"{id}.{column}", **sides)
    report(f"lineage {project.root}", **counts)
    totals.update(counts)
    return edits


def judge_validate(project: Project) -> None:
    """An error is a false alarm if its node builds. A project may hold nodes that its own runs leave out."""
    found = project.report("validate")
    counts = {kind: len(found[kind]) for kind in ("errors", "warnings", "unchecked")}
    false_alarms = 0
    for error in found["errors"]:
        is_false = project.builds(error["unique_id"])
        false_alarms += is_false
        report("false alarm" if is_false else "true error", node=error["unique_id"], message=error["message"])
    report(f"validate {project.root}", passed=found["passed"], false_alarms=false_alarms, **counts)


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("projects", type=Path, nargs="+", help="each with a profiles.yml")
    parser.add_argument("--mistakes", type=int, default=200)
    options = parser.parse_args()
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    edits: list[Edit] = []
    totals: Counter[str] = Counter()
    for root in options.projects:
        project = Project(options.tool, root)
        judge_validate(project)
        edits += judge_lineage(project, totals)
    report("lineage", **totals)
    seed_mistakes(edits, options.mistakes)


if __name__ == "__main__":
    main()
