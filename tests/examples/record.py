"""Rewrites each recorded.json with what real dbt gives, which is installed from PyPI on first use."""

import json
import os
import tempfile
from pathlib import Path

from examples.steps import EXAMPLES, HERE, play

from harness import Project
from harness.tools import python_prefix

DBT = ("dbt-core==1.11.7", "dbt-duckdb==1.10.1", "duckdb==1.5.1")

os.environ |= {"LAUTER_BIN": str(python_prefix(*DBT) / "bin/dbt"), "DO_NOT_TRACK": "1"}
for name in EXAMPLES:
    recorded = {}
    with tempfile.TemporaryDirectory() as folder:
        play(Project(Path(folder) / "project"), name, recorded, is_recording=True)
    (HERE / name / "recorded.json").write_text(json.dumps(recorded, indent=1, sort_keys=True) + "\n")
