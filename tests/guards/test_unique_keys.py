"""An incremental model neither doubles nor loses a row, whatever is in its key."""

import pytest
from guards.conftest import model

COMMANDS = pytest.mark.parametrize("command", ["run", "build --audit"])
STRATEGIES = pytest.mark.parametrize("strategy", ["merge", "delete+insert"])
TESTED = {"models": [{"name": "m", "columns": [{"name": "v", "tests": ["not_null"]}]}]}


def send(project, rows, command="run", code=0, **config):
    """Runs the model `m` on these rows of `a`, `b` and `v`."""
    sql = f"select a::integer as a, b::text as b, v from (values {rows}) as batch (a, b, v)"
    return project.write({"models/m.sql": model(sql, **config), "models/m.yml": TESTED}).run(
        command, code=code
    )


def values(project):
    return [int(v) for (v,) in project.rows("select v from main.m order by v")]


@COMMANDS
@pytest.mark.parametrize(
    ("strategy", "key"),
    [("merge", ["a", "b"]), ("delete+insert", ["a", "b"]), ("delete+insert", "a, lower(b)")],
)
def test_null_in_part_of_a_key_matches_itself(anywhere, strategy, key, command):
    config = {"unique_key": key, "incremental_strategy": strategy}
    send(
        anywhere,
        "(1, 'x', 1), (1, null, 2), (null, 'x', 3), (2, null, 4), (1, '', 5), (null, null, 6)",
        **config,
    )
    run = send(anywhere, "(1, null, 12), (null, 'x', 13), (3, null, 17), (null, null, 6)", command, **config)
    assert values(anywhere) == [1, 4, 5, 6, 12, 13, 17], run.output


def test_a_batch_without_nulls_is_joined_by_equality(anywhere):
    for _ in range(2):
        send(anywhere, "(1, 'x', 1)", unique_key=["a", "b"], incremental_strategy="merge")
    assert "(DBT_INTERNAL_SOURCE.b = DBT_INTERNAL_DEST.b)" in anywhere.read("target/run/test/models/m.sql")


@COMMANDS
@STRATEGIES
def test_rows_without_a_key_are_known_by_their_values(anywhere, strategy, command):
    config = {"unique_key": "a", "incremental_strategy": strategy}
    send(anywhere, "(1, 'x', 1)", **config)
    for rows, stored in [
        ("(null, 'x', 2), (null, null, 3)", [1, 2, 3]),
        ("(null, null, 3), (1, 'x', 10)", [2, 3, 10]),
        ("(null, 'x', 2), (null, null, 3), (null, 'y', 4)", [2, 3, 4, 10]),
    ]:
        assert "warning[null-unique-key]" in send(anywhere, rows, command, **config).output
        assert values(anywhere) == stored
    # Is the first a later version of an old row? Is the second a twin of one, or sent twice?
    for rows in ["(null, 'x', 5), (1, 'x', 11)", "(null, 'x', 2), (null, 'x', 2)"]:
        assert "error[null-unique-key]" in send(anywhere, rows, command, code=1, **config).output
        assert values(anywhere) == [2, 3, 4, 10]


def test_a_project_can_declare_null_a_key_like_any_other(anywhere):
    anywhere.write({"dbt_project.yml": anywhere.read("dbt_project.yml") + FLAG})
    for value in (1, 2):
        send(anywhere, f"(null, 'x', {value})", unique_key="a", incremental_strategy="merge")
    assert values(anywhere) == [2]


FLAG = "\nflags: {enable_truthy_nulls_equals_macro: true}\n"


def test_a_project_can_refuse_any_row_without_a_key(anywhere):
    send(anywhere, "(1, 'x', 1)", unique_key="a")
    strict = "run --warn-error-options '{error: [LauterNullUniqueKey]}'"
    send(anywhere, "(null, 'x', 2)", strict, code=1, unique_key="a")
    assert values(anywhere) == [1]


@COMMANDS
@pytest.mark.parametrize(
    ("key", "named"), [("a", "a = 7 (2 rows); a = 8 (2 rows)"), (["a", "b"], "a = 7, b = NULL (2 rows)\n")]
)
def test_a_merge_refuses_a_key_that_its_batch_repeats(anywhere, key, named, command):
    config = {"unique_key": key, "incremental_strategy": "merge"}
    send(anywhere, "(1, 'x', 1)", **config)
    rows = "(1, 'x', 2), (7, null, 3), (7, null, 4), (8, 'x', 5), (8, 'y', 6)"
    assert named in send(anywhere, rows, command, code=1, **config).output
    assert values(anywhere) == [1]


@COMMANDS
def test_a_merge_refuses_a_key_that_its_table_repeats(anywhere, command):
    config = {"unique_key": "a", "incremental_strategy": "merge"}
    assert "warning[repeated-unique-key]" in send(anywhere, "(1, 'x', 1), (1, 'y', 2)", **config).output
    send(anywhere, "(2, 'x', 3)", command, **config)
    assert "a = 1 (2 rows)" in send(anywhere, "(1, 'x', 4), (3, 'x', 5)", command, code=1, **config).output
    assert values(anywhere) == [1, 2, 3]


def test_a_key_may_repeat_where_the_strategy_allows_for_it(anywhere):
    same_b = ["DBT_INTERNAL_DEST.b = DBT_INTERNAL_SOURCE.b"]
    for config in [{"incremental_strategy": "merge", "incremental_predicates": same_b}, {}]:
        send(anywhere, "(1, 'x', 1), (1, 'y', 2)", "run --full-refresh", unique_key="a", **config)
        send(anywhere, "(1, 'x', 3), (1, 'y', 4)", unique_key="a", **config)
        assert values(anywhere) == [3, 4]


def test_append_has_no_use_for_a_key(anywhere):
    for _ in range(2):
        run = send(anywhere, "(null, 'x', 1)", unique_key="absent", incremental_strategy="append")
    assert values(anywhere) == [1, 1] and "warning" not in run.output


def test_null_matches_itself_in_the_columns_that_duckdb_merges_on(project):
    config = {"unique_key": "a", "incremental_strategy": "merge", "merge_on_using_columns": ["a", "b"]}
    send(project, "(1, 'x', 1), (1, null, 2)", **config)
    send(project, "(1, null, 3)", **config)
    assert project.query("select v from m order by v") == [(1,), (3,)]


@STRATEGIES
def test_many_rows_without_a_key_are_not_compared_in_pairs(anywhere, strategy):
    """Comparing all pairs of this many rows would outlast the harness's patience."""
    sql = """select nullif(v % 2, 0) * v as a, null::text as b, v
        from generate_series(1, {{ 200002 if is_incremental() else 200000 }}) as numbers (v)"""
    anywhere.write({"models/m.sql": model(sql, unique_key=["a", "b"], incremental_strategy=strategy)})
    anywhere.run("run")
    anywhere.run("run")
    assert anywhere.rows("select count(*), count(distinct v) from main.m") == [("200002", "200002")]
