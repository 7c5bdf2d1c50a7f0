"""The guards of incremental models and snapshots, in SQL that every engine takes.

`tests/guards` goes deeper, on DuckDB and Postgres. Each function here takes an empty project of any other
engine.
"""

import datetime
import json


def select(*rows):
    """A query of `a`, `b` and `v`, and of the time `at_` if a row also has a day of January 2024."""
    types = ["integer", "varchar(9)", "integer", "{{ dbt.type_timestamp() }}"]
    lines = []
    for a, b, v, *day in rows:
        values = [a, b and f"'{b}'", v, *(n and f"'2024-01-0{n} 00:00:00'" for n in day)]
        fields = zip(values, types, ["a", "b", "v", "at_"])
        lines.append(
            ", ".join(f"cast({value or 'null'} as {type_}) as {name}" for value, type_, name in fields)
        )
    return "select " + " union all select ".join(lines)


def configured(sql, **config):
    return f"{{{{ config(**{config!r}) }}}} {sql}"


def values(project, name, fields="v", where="1 = 1"):
    query = f"select {fields} from {{{{ ref('{name}') }}}} where {where}"
    shown = project.run("show", "--inline", query, "--limit", -1, "--output", "json", "--quiet")
    return sorted(float(*row.values()) for row in json.loads(shown.stdout)["show"])


def check_keys(project):
    def send(*rows, command="run", code=0):
        for name, strategy in [("merged", "merge"), ("replaced", "delete+insert")]:
            config = {
                "materialized": "incremental",
                "incremental_strategy": strategy,
                "unique_key": ["a", "b"],
            }
            project.write({f"models/{name}.sql": configured(select(*rows), **config)})
        return project.run(command, code=code).output

    send((1, "x", 1), (1, None, 2), (None, "x", 3), (None, None, 4))
    send((1, None, 12), (None, "x", 13), (None, None, 4))
    send((1, "x", 21), command="run --empty")
    send((None, None, 5), code=1)
    assert values(project, "merged") == values(project, "replaced") == [1, 4, 12, 13]
    assert "(2 rows)" in send((7, "x", 6), (7, "x", 7), code=1)
    assert values(project, "merged") == [1, 4, 12, 13]


def check_types(project):
    for value in ["cast(10 as integer)", "cast(10.49 as decimal(9, 2))"]:
        config = {"materialized": "incremental", "incremental_strategy": "append"}
        project.write({"models/m.sql": configured(f"select {value} as v", **config)}).run("run")
    assert values(project, "m") == [10, 10.49]
    test = {"name": "u", "model": "m", "given": [], "expect": {"rows": [{"v": 10.4912}]}}
    test["overrides"] = {"macros": {"is_incremental": False}}
    assert "10.4912" in project.write({"models/u.yml": {"unit_tests": [test]}}).run("test", code=1).output
    assert project.statuses() == {"m.u": "fail"}


def check_versions(project):
    def record(*rows):
        config = {"strategy": "check", "check_cols": ["v"], "updated_at": "at_", "hard_deletes": "invalidate"}
        sql = configured(select(*rows), unique_key=["a", "b"], **config)
        project.write({"snapshots/s.sql": f"{{% snapshot s %}}{sql}{{% endsnapshot %}}"}).run("snapshot")

    record((1, None, 1, 2), (2, "x", 2, 2), (3, "x", 3, 2))
    record((1, None, 11, 2), (2, "x", 12, 1))
    record((1, None, 11, 2), (2, "x", 2, 2), (3, "x", 3, 2))
    assert values(project, "s", where="dbt_valid_to is null") == [2, 3, 11]
    assert values(
        project,
        "s",
        "count(distinct dbt_scd_id) as ids",
        "dbt_valid_to >= dbt_valid_from or dbt_valid_to is null",
    ) == [5]


def check_batches(project):
    def day(days_ago):
        return datetime.datetime.now(datetime.UTC).date() - datetime.timedelta(days_ago)

    rows = [
        f"select {n} as v, cast('{day(n)} 00:00:01' as {{{{ dbt.type_timestamp() }}}}) as at_"
        for n in (3, 2, 0)
    ]
    batching = {
        "incremental_strategy": "microbatch",
        "event_time": "at_",
        "begin": str(day(3)),
        "batch_size": "day",
    }
    project.write(
        {
            "models/events.sql": configured(" union all ".join(rows), materialized="table", event_time="at_"),
            "models/m.sql": configured(
                "select * from {{ ref('events') }}", materialized="incremental", **batching
            ),
        }
    )
    project.run(f"run --event-time-start {day(3)} --event-time-end {day(2)}")
    project.run("run --select m")
    assert values(project, "m") == [0, 2, 3]


CHECKS = [check_keys, check_types, check_versions, check_batches]
