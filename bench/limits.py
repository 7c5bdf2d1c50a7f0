"""Times how soon lauter refuses each input of the tests that passes a limit."""

from __future__ import annotations

import functools
import importlib
import sys
from typing import Any

from measure import REPOSITORY, flags, median, report, run, scratch

# A gigabyte of addresses, and success only if lauter stops with those words in its error.
REFUSED = 'ulimit -v 1048576; said=$("$0" "$1"); [ $? = 2 ] && echo "$said" | grep -qF -- "$2"'


def main() -> None:
    options = flags(__doc__).parse_args()
    sys.path.insert(0, str(REPOSITORY / "tests"))
    excesses = importlib.import_module("guards.excesses")
    new_project = importlib.import_module("harness").Project

    def time_refusal(name: str, project: Any, command: str, words: str, runs: int = options.runs) -> None:
        take = functools.partial(run, ["sh", "-c", REFUSED, options.tool, command, words], project.root)
        refusal = median(take, runs)
        report(name, seconds=refusal.seconds, mb=refusal.megabytes)

    with scratch() as folder:
        for command, cases in (("parse", excesses.EXCESSES), ("compile", excesses.WHILE_RUNNING)):
            for name, (files, words) in cases.items():
                time_refusal(name, new_project(folder / name).write(files), command, words)
        for name, (serve, words) in excesses.DOWNLOADS.items():
            project = new_project(folder / name)
            with excesses.offering(project, serve):
                time_refusal(name, project, "deps", words)
        runaway = {"models/m.sql": "{% if execute %}" + excesses.nested_loops("") + "{% endif %}"}
        project = new_project(folder / "runaway").write(runaway)
        time_refusal("idle loops, under execute", project, "compile", "steps", runs=1)


if __name__ == "__main__":
    main()
