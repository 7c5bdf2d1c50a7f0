import json
import subprocess

import pytest
from examples.steps import EXAMPLES, HERE, play

from harness import REPOSITORY, lauter_binary


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(project, name):
    play(project, name, json.loads((HERE / name / "recorded.json").read_bytes()))


def test_a_step_without_a_recorded_result_fails(project):
    with pytest.raises(AssertionError, match="make record"):
        play(project, EXAMPLES[0], {})


def test_the_demo_builds_and_shows_rows(project):
    demo = subprocess.run(
        [REPOSITORY / "tools/demo.sh", lauter_binary(), project.root / "demo"],
        env=project.env,
        capture_output=True,
        encoding="utf-8",
    )
    assert demo.returncode == 0, demo.stdout + demo.stderr
    assert "7 models built, 22 tests passed, 2 sources loaded" in demo.stdout
    assert "Technology" in demo.stdout
