"""Incremental strategies. On Iceberg each batch is one commit."""

FIRST = "(1, 'a', timestamp '2024-01-01 10:00'), (2, 'a', timestamp '2024-01-02 10:00'), (3, 'a', null)"
SECOND = "(2, 'b', timestamp '2024-01-02 23:00'), (4, 'b', timestamp '2024-01-02 11:00'), (5, 'b', null)"
ROWS = f'select * from (values {{{{ "{SECOND}" if is_incremental() else "{FIRST}" }}}}) t (id, v, at)'


def summary(lake, name):
    return " ".join(f"{id}{v}" for id, v in lake.rows(name, "id, v"))


def test_each_strategy_changes_its_rows_in_one_commit(lake):
    days = {"partitioning": "ARRAY['day(at)']"}
    cases = {
        "appended": ({"incremental_strategy": "append", "unique_key": "id"}, "1a 2a 2b 3a 4b 5b"),
        "merged": ({"incremental_strategy": "merge", "unique_key": "id"}, "1a 2b 3a 4b 5b"),
        "excluded": (
            {"incremental_strategy": "merge", "unique_key": ["id"], "merge_exclude_columns": ["v"]},
            "1a 2a 3a 4b 5b",
        ),
        "grouped": (
            {"incremental_strategy": "delete+insert", "unique_key": ["id % 2", "date(at)"]},
            "1a 2b 4b 5b",
        ),
        "limited": (
            {
                "incremental_strategy": "delete+insert",
                "unique_key": ["id", "year(at)"],
                "incremental_predicates": ["v <> 'a'"],
            },
            "1a 2a 2b 3a 4b 5b",
        ),
        "overwritten": ({"incremental_strategy": "insert_overwrite", "properties": days}, "1a 2b 4b 5b"),
    }
    for name, (config, _) in cases.items():
        lake.model(name, ROWS, "incremental", **config)
    lake.run("run")
    lake.run("run")
    assert {name: (summary(lake, name), lake.commits(name)) for name in cases} == {
        name: (rows, 2) for name, (_, rows) in cases.items()
    }
    assert lake.relations() == sorted(cases)


def test_the_default_strategy_does_not_append_a_key_again(lake):
    for key in (1, 2):
        lake.model("m", f"select {key} as id", "incremental", unique_key="id").run("run")
    assert "id = 2" in lake.run("run", code=1).output
    assert lake.rows("m") == [(1,), (2,)]


def test_runs_do_not_share_a_scratch_table_and_clear_those_of_others(lake):
    sql = "select '{{ make_temp_relation(this).identifier }}' as scratch"
    lake.model("m", sql, "incremental").run("run")
    ((first,),) = lake.rows("m")
    for name in (first, "m__dbt_tmp", "m__dbt_tmp_mine"):
        lake.query(f"create table {name} as select 'left over' as scratch")
    lake.run("run")
    names = {name for (name,) in lake.rows("m")}
    assert len(names) == 2 and all(name.startswith("m__dbt_tmp") for name in names)
    assert lake.relations() == ["m", "m__dbt_tmp_mine"]


def test_a_batch_that_cannot_be_inserted_deletes_nothing(lake):
    lake.model(
        "m",
        "select 1 as id, {{ \"'text'\" if is_incremental() else 1 }} as v",
        "incremental",
        incremental_strategy="delete+insert",
        unique_key="id",
    )
    lake.run("run")
    lake.run("run", code=1)
    assert lake.rows("m") == [(1, 1)]
    lake.run("run --full-refresh")
    assert lake.relations() == ["m"]


def test_batches_replace_their_own_days(lake):
    lake.model(
        "events",
        f'select * from (values {{{{ "{SECOND}" if var(\'late\', 0) else "{FIRST}" }}}}) t (id, v, at)',
        "view",
        event_time="at",
    )
    batching = {
        "incremental_strategy": "microbatch",
        "event_time": "at",
        "begin": "2024-01-01",
        "batch_size": "day",
    }
    lake.model("m", "select * from {{ ref('events') }}", "incremental", **batching)
    lake.run("run --event-time-start 2024-01-01 --event-time-end 2024-01-03")
    lake.run("run --event-time-start 2024-01-02 --event-time-end 2024-01-03 --vars 'late: 1'")
    assert summary(lake, "m") == "1a 2b 4b"


def test_columns_follow_the_model_or_the_table_stays(lake):
    def run(fields, code=0):
        config = {"on_schema_change": "sync_all_columns", "properties": {"partitioning": "ARRAY['id']"}}
        return lake.model("m", f"select {fields}", "incremental", **config).run("run", code=code)

    run("1 as id, 1 as wide, 1 as retyped, 1 as gone")
    run("2 as id, 5000000000 as wide, 'x' as retyped, true as added")
    rows = [(1, 1, "1", None), (2, 5000000000, "x", True)]
    assert lake.rows("m") == rows
    assert "partitioning = ARRAY['id']" in lake.query("show create table m")[0][0]
    run("3 as id, 5000000000 as wide, 3 as retyped, true as added", code=1)
    assert lake.rows("m") == rows


def test_a_coordinator_leaves_the_work_to_its_worker(cluster):
    cluster.model("m", ROWS, "incremental", incremental_strategy="merge", unique_key="id").run("run")
    cluster.run("run")
    assert summary(cluster, "m") == "1a 2b 3a 4b 5b"
    assert ("worker",) in cluster.query(
        "select distinct node_id from system.runtime.tasks where physical_written_bytes > 0"
    )
