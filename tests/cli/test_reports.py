"""What a command prints for a program or a file arrives whole and alone, or the command fails."""

import json
import os
import shlex
import subprocess

import pytest

from harness import lauter_binary


@pytest.fixture
def shop(project):
    return project.write(
        {
            "models/m.sql": "{{ print('from a template') }}{{ log('logged', info=true) }}select 1 as id",
            "models/p.yml": {"models": [{"name": "absent"}]},
            "macros/tell.sql": "{% macro tell() %}{{ log('told', info=true) }}{% endmacro %}",
        }
    )


def run_into(project, command, output):
    words = [lauter_binary(), *shlex.split(command)]
    return subprocess.run(
        words, cwd=project.root, env=project.env, stdout=output, stderr=subprocess.PIPE, text=True
    )


@pytest.mark.parametrize(
    "command",
    [
        "validate",
        "validate --output json",
        "lineage m",
        "drift --output markdown",
        "ls --quiet",
        "ls --output json",
        "show --select m",
        "compile --select m --output json",
        "run-operation tell",
        "build --log-format json",
        "debug",
        "--version",
        "--help",
        "completion bash",
    ],
)
def test_a_command_whose_output_is_lost_fails(shop, command):
    with open("/dev/full", "w") as full:
        done = run_into(shop, command, full)
    assert done.returncode == 2
    assert "cannot write to standard output: No space left on device" in done.stderr


def test_a_build_whose_output_is_lost_still_builds_everything(shop):
    with open("/dev/full", "w") as full:
        assert run_into(shop, "build", full).returncode == 2
    assert shop.statuses() == {"m": "success"}


def test_a_report_to_a_closed_stream_fails_and_lands_in_no_other_file(shop):
    command = ["sh", "-c", '"$0" validate >&-', lauter_binary()]
    assert subprocess.run(command, cwd=shop.root, env=shop.env, capture_output=True).returncode == 2
    assert "0 errors" not in shop.read("logs/dbt.log")


def test_a_reader_may_stop_early(shop):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as closed_pipe:
        assert run_into(shop, "ls", closed_pipe).returncode == 0


@pytest.mark.parametrize(
    ("command", "key"),
    [
        ("ls", "unique_id"),
        ("show --select m", "show"),
        ("compile --select m", "compiled"),
        ("validate", "errors"),
    ],
)
def test_json_is_alone_on_standard_output(shop, command, key):
    run = shop.run(f"{command} --output json")
    assert key in json.loads(run.stdout)
    assert "from a template" in run.stderr and "absent" in run.stderr


def test_json_logs_keep_the_listing_among_their_events(shop):
    events = shop.run("ls --output json --log-format json --no-print").events
    listed = [event["info"]["msg"] for event in events if event["info"]["name"] == "PrintEvent"]
    assert [json.loads(line)["name"] for line in listed] == ["m"]


@pytest.mark.parametrize(
    ("command", "artifact"),
    [
        ("parse", "manifest.json"),
        ("parse", "semantic_manifest.json"),
        ("build", "run_results.json"),
        ("run-operation tell", "run_results.json"),
        ("source freshness", "sources.json"),
        ("docs generate", "catalog.json"),
        ("docs generate", "index.html"),
    ],
)
def test_a_command_whose_artifact_cannot_be_written_fails(shop, command, artifact):
    shop.write({f"target/{artifact}/in_the_way": ""})
    assert artifact in shop.run(command, code=2).output
