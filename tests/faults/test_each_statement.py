"""Whichever statement fails, a relation is wholly old or wholly new, and the next run succeeds.

FAULT_STRIDE=1 fails every statement. The default takes every eighth, from a start that FAULT_SEED and
the test decide.
"""

import os
import random

import pytest
from faults.saboteurs import DuckSaboteur, PostgresSaboteur
from faults.versions import MODELS, Versions

STRIDE = int(os.environ.get("FAULT_STRIDE", "8"))
CASES = [
    (engine, fault, name)
    for engine, fault in [("duckdb", "error"), ("postgres", "error"), ("postgres", "hang-up")]
    for name in MODELS[engine]
]


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    return DuckSaboteur.compile(tmp_path_factory.mktemp("saboteur"))


@pytest.fixture
def saboteur(request, anywhere, fault):
    if anywhere.engine == "duckdb":
        return DuckSaboteur(anywhere, request.getfixturevalue("library"))
    return PostgresSaboteur(anywhere, hangs_up=fault == "hang-up")


def fail_in_turn(saboteur, name, flags, is_first, stride):
    versions = Versions(saboteur.project)
    versions.check_rerun(versions.advance([name]))
    # Postgres has to bind such a view again, which takes many more statements.
    is_watched = not is_first and name in ("dressed", "reshaped")
    if is_watched:
        saboteur.project.query(f"create view main.watcher as select id, version from main.{name}")
    failed = 0
    seed = f"{os.environ.get('FAULT_SEED', '')} {name} {flags} {is_first}"
    number = random.Random(seed).randint(1, stride)
    while True:
        if is_first:
            versions.drop(name)
        arguments = versions.advance([name], "--threads", "1", *flags)
        run = saboteur.run(arguments, number)
        renewed = versions.check_old_or_new()
        assert renewed or (run and run.code != 0), f"statement {number} failed unnoticed"
        if is_watched:
            assert versions.rows(["watcher"])["watcher"] == versions.rows([name])[name]
        if run:
            failed += run.code != 0
            versions.check_rerun(arguments)
            number += stride
        elif failed or stride == 1:
            return failed
        else:
            # The stride has stepped over all that a short build sends.
            number = stride = 1


@pytest.mark.heavy
@pytest.mark.parametrize("is_first", [True, False], ids=["first", "later"])
@pytest.mark.parametrize("flags", [[], ["--audit"]], ids=["plain", "audited"])
@pytest.mark.parametrize(("anywhere", "fault", "name"), CASES, indirect=["anywhere"])
def test_each_statement_fails_in_turn(saboteur, name, flags, is_first):
    assert fail_in_turn(saboteur, name, flags, is_first, STRIDE) > 0


@pytest.mark.parametrize(("anywhere", "fault"), sorted({case[:2] for case in CASES}), indirect=["anywhere"])
def test_some_statements_of_an_audited_increment_fail(saboteur):
    assert fail_in_turn(saboteur, "appended", ["--audit"], is_first=False, stride=7) > 0
