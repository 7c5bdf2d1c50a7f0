"""Loads that are killed, interrupted or run side by side."""

import os
import random
import signal
import subprocess
import time

import pytest

from harness import lauter_binary

KILLS = int(os.environ.get("LAUTER_LOAD_KILLS", 50))
MODES = {"append": {}, "merge": {"key": "id"}, "replace": {}}


def start(project):
    return subprocess.Popen(
        [lauter_binary(), "load"], cwd=project.root, env=project.env, stdout=subprocess.DEVNULL
    )


def day(number, rows):
    """Overlaps the day before, and has a bad row."""
    first = number * rows // 2
    return "id,day\n" + "".join(f"{first + row},{number}\n" for row in range(rows)) + "bad\n"


def survive_kills(project, mode, kills, rows):
    """Each day's load is killed once, at a moment within the time that the last whole one took."""
    project.source(mode=mode, bad_rows="keep", changed_files="append", **MODES[mode])
    chance = random.Random(f"{mode} {kills}")
    began = time.monotonic()
    project.load({"today.csv": day(0, rows)})
    seconds = time.monotonic() - began
    summary = "select count(*), sum(id), sum(day) from raw.items"
    expected = {row: [0] for row in range(rows)}
    number = killed = 0
    while killed < kills:
        number += 1
        before = project.query(summary)
        project.write({"landing/today.csv": day(number, rows)})
        process = start(project)
        time.sleep(chance.uniform(0.2, 1) * seconds)
        process.kill()
        if process.wait() == -signal.SIGKILL:
            killed += 1
        else:
            seconds *= 0.9
        between = project.query(summary)
        project.load()

        expected = {} if mode == "replace" else expected
        for key in range(number * rows // 2, number * rows // 2 + rows):
            expected[key] = [*(expected.get(key, []) if mode == "append" else []), number]
        pairs = [(key, value) for key, values in expected.items() for value in values]
        after = [(str(len(pairs)), *(str(sum(column)) for column in zip(*pairs)))]
        assert project.query(summary) == after
        assert between in (before, after)
    assert project.rows() == sorted((str(key), str(value)) for key, value in pairs)
    if mode != "replace":
        assert len(project.rows("line", table="items__bad_rows")) == number + 1
    assert list((project.root / "target/load").iterdir()) == []


@pytest.mark.heavy
@pytest.mark.parametrize("mode", MODES)
def test_a_killed_load_ends_as_an_undisturbed_one(project, mode):
    survive_kills(project, mode, KILLS, rows=4000)


@pytest.mark.heavy
@pytest.mark.parametrize("mode", MODES)
def test_so_it_does_without_transactions(local, mode):
    survive_kills(local.profile(disable_transactions=True), mode, KILLS // 5, rows=4000)


@pytest.mark.parametrize("mode", ["append", "merge"])
@pytest.mark.parametrize("rows_landed", [True, False])
def test_without_transactions_the_load_id_says_what_a_crash_left(local, mode, rows_landed):
    local.profile(disable_transactions=True).source(mode=mode, **MODES[mode]).load({"1.csv": "id\n1\n"})
    local.query("create table earlier as select state from raw._lauter_loads")
    local.load({"2.csv": "id\n2\n"})
    local.query("update raw._lauter_loads set pending = state, state = (from earlier)")
    if not rows_landed:
        local.query("delete from raw.items where id = 2")
    local.load()
    assert local.rows("id") == ["1", "2"]
    assert local.counts()["rows_affected"] == (0 if rows_landed else 1)


def test_a_write_that_the_warehouse_refuses_leaves_rows_and_state(project):
    project.query("create schema raw; create table raw.items (id bigint check (id < 9))")
    project.source().load({"1.csv": "id\n1\n"}, "--take-over")
    for mode in MODES:
        project.source(mode=mode, **MODES[mode]).refusal({"2.csv": "id,more\n2,a\n9,b\n"})
        assert project.rows() == [("1",)]
    project.source().load({"2.csv": "id\n2\n"})
    assert project.rows("id") == ["1", "2"]


@pytest.mark.parametrize("project", ["postgres"], indirect=True)
def test_loads_side_by_side_take_a_file_once(project):
    project.source()
    for number in (1, 2):
        project.write({f"landing/{number}.csv": "id\n" + "1\n" * 20_000})
        assert [process.wait() for process in [start(project), start(project)]] == [0, 0]
        assert project.query("select count(*) from raw.items") == [(str(20_000 * number),)]


def test_an_interrupt_ends_the_command_and_loads_nothing(local):
    local.script(
        "import os, time\nprint('{\"id\": 1}', flush=True)\nos.mkdir(f'pid{os.getpid()}')\ntime.sleep(600)"
    )
    process = start(local)
    while not (marks := list(local.root.glob("pid*"))):
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait() != 0
    assert not os.path.exists(f"/proc/{marks[0].name[3:]}")
    assert local.types() == {}
