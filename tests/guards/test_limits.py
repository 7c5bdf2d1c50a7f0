"""Input past a limit is refused, by a process that may have 1 GB. bench/limits.py times the same input."""

import resource
import subprocess

import pytest
from guards.excesses import DOWNLOADS, EXCESSES, WHILE_RUNNING, offering

from harness.project import HANG_TIMEOUT_S, lauter_binary

GIGABYTE = 1 << 30
# Sanitizers reserve terabytes of addresses.
IS_SANITIZED = bool({"asan", "tsan"} & set(lauter_binary().parts))


def refusal(project, command):
    def cap_memory():
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (GIGABYTE, GIGABYTE))

    done = subprocess.run(
        [lauter_binary(), command],
        cwd=project.root,
        env=project.env,
        capture_output=True,
        text=True,
        preexec_fn=cap_memory,
        timeout=HANG_TIMEOUT_S,
    )
    assert done.returncode in (1, 2), done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("name", EXCESSES)
def test_a_project_past_a_limit_is_refused_at_its_place(project, name):
    files, words = EXCESSES[name]
    output = refusal(project.write(files), "parse")
    assert words in output
    assert f"--> {next(iter(files))}:" in output


@pytest.mark.parametrize("name", WHILE_RUNNING)
def test_the_limits_hold_under_execute_too(project, name):
    files, words = WHILE_RUNNING[name]
    assert words in refusal(project.write(files), "compile")


@pytest.mark.skipif(IS_SANITIZED, reason="needs the cap")
def test_running_out_of_memory_is_an_error(project):
    hoard = "{% set all = [] %}{% for i in range(99999) %}{% do all.append('x' * 30000) %}{% endfor %}"
    assert "more memory" in refusal(project.write({"models/m.sql": hoard}), "parse")


def test_a_run_may_take_more_steps_than_a_parse(project):
    loops = "{% for a in range(300) %}{% for b in range(100000) %}{% endfor %}{% endfor %}"
    project.write({"models/m.sql": "{% if execute %}" + loops + "{% endif %} select 1"}).run("compile")


def test_the_items_that_a_loop_adds_count_as_steps(project):
    grown = "{% set l = [0] %}{% for n in l %}{% do l.append(n + 1) if n < 100000 %}{% endfor %}"
    project.write({"models/m.sql": "{% for a in range(300) %}" + grown + "{% endfor %} select 1"})
    assert "steps" in refusal(project, "parse")


def test_a_chain_of_ephemeral_models_has_a_limit(project):
    project.configure(models={"+materialized": "ephemeral"}).write({"models/m0.sql": "select 1"})
    project.write({f"models/m{at}.sql": f"select * from {{{{ ref('m{at - 1}') }}}}" for at in range(1, 503)})
    assert "limit of 500" in project.run("compile --select m502", code=2).output


def test_selectors_that_name_each_other_are_evaluated_once(project):
    doubling = [{"name": f"s{at + 1}", "definition": {"union": [f"selector:s{at}"] * 2}} for at in range(60)]
    project.write({"selectors.yml": {"selectors": [{"name": "s0", "definition": "m"}, *doubling]}})
    assert project.write({"models/m.sql": "select 1"}).run("ls --quiet --selector s60").lines == ["test.m"]


@pytest.mark.parametrize("name", DOWNLOADS)
def test_a_large_archive_or_an_endless_reply_is_refused_before_it_is_unpacked(project, name):
    serve, limit = DOWNLOADS[name]
    with offering(project, serve):
        assert f"limit of {limit}" in refusal(project, "deps")
    assert list(project.root.glob("dbt_packages/**/file")) == []
