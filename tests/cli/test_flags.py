"""Flags, variables and .env files, seen through `invocation_args_dict`."""

import json
import re

import pytest

ECHO = "{% macro echo() %}{{ print(tojson(invocation_args_dict)) }}{% endmacro %}"


def options_of(project, command, env=None):
    project.write({"models/a.sql": "select 1 as id"})
    project.run(command, env=env)
    return project.artifact("run_results.json")["args"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("run", {"which": "run", "select": [], "defer": False, "indirect_selection": "eager", "vars": {}}),
        ("run -s a tag:x --exclude b c -s d", {"select": ["a", "tag:x", "d"], "exclude": ["b", "c"]}),
        ("run --select=a b", {"select": ["a", "b"]}),
        ("run --models a", {"select": ["a"]}),
        ("run -xfsa -tdev", {"fail_fast": True, "full_refresh": True, "select": ["a"], "target": "dev"}),
        ("--no-partial-parse --target dev run --threads 3", {"partial_parse": False, "threads": 3}),
        ("run --vars '{days: 7, on: [1]}' --vars 'days: 8'", {"vars": {"days": 8}}),
        ("run --log-level WARN", {"log_level": "warn"}),
        ("build --resource-type model seed", {"resource_types": ["model", "seed"]}),
        ("build --resource-type 'model seed' test", {"resource_types": ["model", "seed", "test"]}),
    ],
)
def test_flags_become_options(project, command, expected):
    options = options_of(project, command)
    assert {name: options.get(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("flags", "env", "name", "expected"),
    [
        ("", {"DBT_FAIL_FAST": "Yes"}, "fail_fast", True),
        ("", {"DBT_FAIL_FAST": "1", "DBT_ENGINE_FAIL_FAST": "off"}, "fail_fast", False),
        ("--no-fail-fast", {"DBT_ENGINE_FAIL_FAST": "true"}, "fail_fast", False),
        ("", {"DBT_INDIRECT_SELECTION": ""}, "indirect_selection", "eager"),
        ("", {"DBT_RESOURCE_TYPES": "model  seed"}, "resource_types", ["model", "seed"]),
        ("", {"DBT_NO_PRINT": "true"}, "print", False),
        ("", {"DBT_FAVOR_STATE_MODE": "true"}, "favor_state", True),
    ],
)
def test_variables_stand_in_for_flags(project, flags, env, name, expected):
    assert options_of(project, f"build {flags}", env)[name] == expected


def test_project_flags_rank_between_variables_and_defaults(project):
    project.configure(flags={"indirect_selection": "cautious"})
    assert options_of(project, "run")["indirect_selection"] == "cautious"
    assert options_of(project, "run", {"DBT_INDIRECT_SELECTION": "empty"})["indirect_selection"] == "empty"


def test_the_operand_may_stand_anywhere(project):
    project.write({"macros/echo.sql": ECHO})
    for command in ("-q run-operation echo --args {}", "run-operation -q -- echo"):
        assert json.loads(project.run(command).stdout)["macro"] == "echo"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("biuld", "did you mean 'build'?"),
        ("docs", "did you mean 'docs generate' or 'docs serve'?"),
        ("doc generate", "did you mean 'docs generate' or 'docs serve'?"),
        ("docs serv", "did you mean 'docs serve'?"),
        ("freshness", "did you mean 'source freshness'?"),
        ("version", "did you mean '--version'?"),
        ("--verison", "did you mean '--version'?"),
        ("run --no-use-color", "did you mean '--no-use-colors'?"),
        ("run --record-timing-info t", "--record-timing-info is not supported"),
        ("run --selct a", "did you mean '--select'?"),
        ("run orders", "write --select orders"),
        ("test --full-refresh", "`test` has no flag --full-refresh"),
        ("--select a run", "--select must follow the command"),
        ("run --select", "--select needs a value"),
        ("run --debug=1", "--debug takes no value"),
        ("run --threads many", "--threads takes a whole number, not 'many'"),
        ("run --threads 0", "--threads must be at least 1"),
        ("run --vars days:7", "with a space after the colon"),
        ("run --vars '{a: ['", "invalid-yaml"),
        ("ls --output xml", "--output takes one of selector, name, path, json"),
        ("-t dev run -t dev", "--target is given both before and after the command"),
        ("compile -s a --inline 'select 1'", "--select cannot be used with --inline"),
        ("run --warn-error --warn-error-options 'error: all'", "cannot be used with"),
        ("run --event-time-start 2024-01-01", "go together"),
        ("run --event-time-start 2024-01-01 --event-time-end 2024-01-01", "must be before"),
        ("run --event-time-start 2024-02-30 --event-time-end 2024-03-01", "takes a date or a time"),
    ],
)
def test_a_bad_command_line_is_explained(project, command, message):
    run = project.run(command, code=2)
    assert message in run.stderr
    assert run.stdout == ""
    assert not (project.root / "logs").exists()


def test_a_bad_variable_is_named(project):
    assert "DBT_DEBUG takes true or false" in project.run("run", env={"DBT_DEBUG": "maybe"}, code=2).stderr


def test_the_first_version_is_dbts(project):
    assert re.findall(r"\d+\.\d+\.\d+", project.run("--version").stdout)[0].startswith("1.11.")


def test_help_lists_commands_and_their_own_flags(project):
    assert "source freshness" in project.run("--help").stdout
    assert "--full-refresh" in project.run("run -h").stdout
    assert "--full-refresh" not in project.run("test -h").stdout


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("VALUE=plain text # comment", "plain text"),
        ("# comment\r\n\r\nexport VALUE = a#b\r\n", "a#b"),
        ("VALUE='it\\'s \\n # kept' # comment", "it's \\n # kept"),
        ('VALUE="two\\nlines\nand \\"more\\""', 'two\nlines\nand "more"'),
        ("A=1\nVALUE=${A}-${SHELL_VALUE}-${UNSET:-other}-$A", "1-shell-other-$A"),
        ("SHELL_VALUE=file\nVALUE=${SHELL_VALUE}", "shell"),
        ("VALUE=first\nVALUE=", ""),
    ],
)
def test_dotenv(project, text, expected):
    project.write(
        {
            ".env": text.encode(),
            "macros/show.sql": "{% macro value() %}{{ print(tojson(env_var('VALUE'))) }}{% endmacro %}",
        }
    )
    run = project.run("-q run-operation value", env={"SHELL_VALUE": "shell"}, cwd=project.root / "macros")
    assert (json.loads(run.stdout), run.stderr) == (expected, "")


def test_dotenv_sets_flags_and_skips_a_bad_line_without_showing_it(project):
    project.write({".env": "PASSWORD='hunter2\nDBT_QUIET=true\n"})
    run = project.run("parse")
    assert "skipped line 1" in run.stderr
    assert "hunter2" not in run.stderr
    assert run.stdout == ""
