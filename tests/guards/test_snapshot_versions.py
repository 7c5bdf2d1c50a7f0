"""Whatever the source's NULLs, clock and order, a snapshot's versions follow each other."""

import itertools
import os
import random
import re

import pytest
from guards.test_snapshot_history import snapshot

ITEMS = "select * from main.items"
STRATEGIES = {
    "timestamp": {"strategy": "timestamp"},
    "dated": {"strategy": "check", "check_cols": ["v"]},
    "clocked": {"strategy": "check", "check_cols": ["v"], "updated_at": None},
}


@pytest.fixture
def items(anywhere):
    anywhere.query("create table main.items (a text, b text, v integer, at_ timestamp)")
    return anywhere


def record(project, rows, command="snapshot", code=0):
    project.query("delete from main.items" + (f"; insert into main.items values {rows}" if rows else ""))
    return project.run(command, code=code)


def versions(project, name):
    """For each key, its versions in order: (v, start, end, whether it marks a deletion)."""
    deleted = "dbt_is_deleted" if "new_record" in name else "'False'"
    rows = project.rows(f"""select coalesce(a, 'null') || '/' || coalesce(b, 'null'), v, dbt_valid_from::text,
        dbt_valid_to::text, {deleted}, dbt_scd_id from main.{name}
        order by 1, dbt_valid_from nulls first, dbt_valid_to nulls last""")
    assert len({row[5] for row in rows}) == len(rows), f"{name} has an id twice"
    return {key: [row[1:5] for row in group] for key, group in itertools.groupby(rows, lambda row: row[0])}


@pytest.mark.parametrize("seed", range(int(os.environ.get("SNAPSHOT_HISTORIES", "1"))))
def test_odd_keys_and_times_leave_one_line_of_versions_for_each_key(items, seed):
    kinds = list(itertools.product(STRATEGIES, ["ignore", "invalidate", "new_record"]))
    for strategy, deletes in kinds:
        config = STRATEGIES[strategy] | {"hard_deletes": deletes, "unique_key": ["a", "b"]}
        items.write(snapshot(f"{strategy}_{deletes}", ITEMS, **config))
    keys = list(itertools.product([None, "", "x", "x|"], [None, "", "y", "|y"]))
    times = [None, "2020-01-01", "2020-01-02", "2020-01-03", "2200-01-01", "2200-01-02"]
    chance = random.Random(seed)
    # For each snapshot and key: the value and time of the version that should be open.
    expected = {kind: {} for kind in kinds}

    for _ in range(6):
        source = {key: (chance.randrange(3), chance.choice(times)) for key in keys if chance.random() < 0.7}
        spelled = [
            ", ".join("null" if cell is None else f"'{cell}'" for cell in (*key, *row))
            for key, row in source.items()
        ]
        record(items, ", ".join(f"({row})" for row in spelled))
        for (strategy, deletes), known in expected.items():
            for key in set(known) - set(source) if deletes != "ignore" else []:
                del known[key]
            for key, (value, time) in source.items():
                old_value, old_time = known.get(key, (None, None))
                is_change = {
                    "timestamp": time is not None and time > (old_time or ""),
                    "dated": value != old_value and not (time and old_time and time < old_time),
                    "clocked": value != old_value,
                }[strategy]
                if key not in known or is_change:
                    known[key] = (value, time)

    for (strategy, deletes), known in expected.items():
        alive = {}
        for key, line in versions(items, f"{strategy}_{deletes}").items():
            for (_, start, end, _), (_, next_start, _, _) in itertools.pairwise(line):
                assert end and start <= end <= next_start, (strategy, deletes, key, line)
            value, start, end, is_deleted = line[-1]
            assert not end or start <= end, (strategy, deletes, key, line)
            if not end and is_deleted == "False":
                alive[key] = int(value)
        names = {key: "/".join("null" if part is None else part for part in key) for key in known}
        assert alive == {names[key]: value for key, (value, _) in known.items()}, (strategy, deletes)


def test_ids_are_dbts_wherever_those_are_distinct(items):
    items.write(snapshot("s", ITEMS, unique_key="a", **STRATEGIES["dated"]))
    record(items, "('k', null, 1, '2020-01-01'), (null, null, 1, '2020-01-01')")
    record(items, "('k', null, 2, '2020-01-01'), (null, null, 2, '2020-01-02')")
    is_dbts = "dbt_scd_id = md5(coalesce(a, '') || '|' || at_::text)"
    others = items.rows(f"select a, v from main.s where not {is_dbts}")
    assert others == [("k", "2")] and len(versions(items, "s")["null/null"]) == 2


def test_open_versions_that_dbt_gave_one_id_are_closed_apart(items):
    items.write(snapshot("s", ITEMS, unique_key="a"))
    record(items, "('', null, 1, '2020-01-01'), (null, null, 1, '2020-01-01')")
    items.query("update main.s set dbt_scd_id = 'same'")
    record(items, "('', null, 2, '2020-01-02'), (null, null, 1, '2020-01-01')")
    assert items.rows("select v from main.s where dbt_valid_to is null order by v") == [("1",), ("2",)]


@pytest.mark.parametrize("command", ["snapshot", "build --audit"])
def test_two_open_rows_stop_the_snapshot_until_they_are_repaired_as_told(items, command):
    tests = {"snapshots": [{"name": "s", "columns": [{"name": "v", "tests": ["not_null"]}]}]}
    items.write(snapshot("s", ITEMS, unique_key=["a", "b"]) | {"snapshots/s.yml": tests})
    rows = "('k', null, 1, '2020-01-01'), ('other', null, 1, '2020-01-01')"
    record(items, rows)
    items.query("insert into main.s select * from main.s where a = 'k'")
    output = record(items, rows, command, code=1).output
    assert "a = 'k', b = NULL (2 rows)" in output and items.rows("select count(*) from main.s") == [("3",)]

    items.query(re.search(r"update .*", output)[0])
    record(items, rows, command)
    assert items.rows("select a, count(*), count(dbt_valid_to) from main.s group by a order by a") == [
        ("k", "3", "2"),
        ("other", "1", "0"),
    ]


def test_a_snapshot_widens_its_values_and_its_times(anywhere):
    for row in ["10 as v, date '2020-01-01'", *["10.49 as v, timestamp '2020-01-01 12:00:00'"] * 2]:
        anywhere.write(snapshot("s", f"select 1 as id, {row} as at_")).run("snapshot")
    assert anywhere.rows("select v::decimal(9, 2), dbt_valid_from, dbt_valid_to from main.s order by v") == [
        ("10.00", "2020-01-01 00:00:00", "2020-01-01 12:00:00"),
        ("10.49", "2020-01-01 12:00:00", ""),
    ]


def test_times_may_be_numbers(anywhere):
    for time in (5, 7, 6):
        anywhere.write(snapshot("s", f"select 1 as id, {time} as at_")).run("snapshot")
    assert anywhere.rows("select dbt_valid_from, dbt_valid_to from main.s order by 1") == [
        ("5", "7"),
        ("7", ""),
    ]


@pytest.mark.parametrize("command", ["snapshot", "build --audit"])
@pytest.mark.parametrize("later", [None, "timestamp '2999-01-01'"])
def test_rows_under_another_open_end_are_not_opened_again(items, later, command):
    items.write(snapshot("s", ITEMS, unique_key="a", dbt_valid_to_current="timestamp '9999-12-31'"))
    record(items, "('x', null, 1, '2024-01-01')")
    items.write(snapshot("s", ITEMS, unique_key="a", dbt_valid_to_current=later))
    output = record(items, "('x', null, 2, '2024-01-02')", command, code=1).output
    assert items.rows("select v from main.s") == [("1",)]
    items.query(re.search(r"update .* where .*'", output).group())
    items.run(command)
    assert items.rows("select v from main.s where dbt_valid_to = '2024-01-02'") == [("1",)]
    assert items.rows("select count(*) from main.s") == [("2",)]
