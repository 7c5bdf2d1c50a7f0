"""`lauter diff`, within a warehouse and between engines."""

import shutil

import pytest

from harness import REPOSITORY
from harness.project import NO_DOWNLOADS


def build_pair(project, before, after, against="prod", config="", **models):
    """Builds the model `m` from `before` in the other target, and from `after` in this one."""
    for target, queries in ((against, before), ("dev", after)):
        queries = queries if isinstance(queries, dict) else {"m": queries}
        head = f"{{{{ config(materialized='table', {config}) }}}}\n"
        project.write({f"models/{name}.sql": head + sql for name, sql in queries.items()})
        project.run(f"run --target {target} --target-path {target}")


def rows(columns, values):
    return f"select * from (values {values}) t ({columns})"


def counts(result):
    return tuple(result["rows"][kind] for kind in ("added", "removed", "changed"))


def test_ten_revised_volumes_are_found_exactly(project):
    shutil.copytree(REPOSITORY / "examples/market", project.root, dirs_exist_ok=True)
    project.profile()
    raw = (REPOSITORY / "tests/examples/market/raw.sql").read_text()
    project.sql(raw)
    project.sql(raw, far=True)
    project.run("run --target prod --target-path prod")
    project.run("run --target far")
    project.sql(
        """update raw_market.prices set volume = volume + 7 where cast("date" as date) = '2025-03-05'"""
    )
    project.run("run")
    for other in ("--state prod", "--against prod", "--against far"):
        [result] = project.compared(f"diff -s fct_daily_prices {other} --exit-code", code=1).values()
        assert (result["key"], result["key_from"]) == (["price_key"], "unique test")
        assert result["rows"] == {"before": 5010, "after": 5010, "added": 0, "removed": 0, "changed": 10}
        assert result["changed_columns"] == {"volume": 10} and result["column_changes"] == []
        cells = {
            (s["after"]["date_key"], s["after"]["volume"] - s["before"]["volume"]) for s in result["samples"]
        }
        assert cells == {(20250305, 7)} and len(result["samples"]) == 10
        project.run(f"diff -s fct_daily_prices {other} --exit-code --where 'date_key <> 20250305'")


@pytest.mark.parametrize("against", ["prod", "far"])
def test_columns_rows_and_cells_are_reported(project, against):
    before = rows("id, name, gone, code", "(1, 'a', 1, 5), (2, 'b', 1, 5), (3, null, 1, 5), (4, 'd', 1, 5)")
    after = rows(
        "id, name, fresh, code", "(1, 'a', 1, '5'), (2, null, 1, '5'), (3, '', 1, '6'), (5, 'e', 1, '5')"
    )
    build_pair(project, before, after, against, "unique_key='id'")
    result = project.compared(f"diff --against {against}")["m"]
    assert [(c["name"], c["change"]) for c in result["column_changes"]] == [
        ("fresh", "added"),
        ("code", "type"),
        ("gone", "removed"),
    ]
    assert counts(result) == (1, 1, 2) and result["changed_columns"] == {"name": 2, "code": 1}
    assert [(s["change"], (s["after"] or s["before"])["id"], s["columns"]) for s in result["samples"]] == [
        ("added", 5, []),
        ("removed", 4, []),
        ("changed", 2, ["name"]),
        ("changed", 3, ["name", "code"]),
    ]
    assert counts(project.compared(f"diff --against {against} --ignore-columns name,code")["m"]) == (1, 1, 0)


def test_rows_are_paired_rightly_whatever_the_key_holds(project):
    many = "select n as id, 0 as v from generate_series(1, 100010) t (n) union all "
    cases = {
        "nulls": (rows("id, v", "(null, 1), (0, 2)"), rows("id, v", "(null, 3), (0, 2)"), ["id"], (0, 0, 1)),
        "repeats": (rows("id, v", "(1, 1), (1, 2)"), rows("id, v", "(1, 2), (1, 1)"), [], (0, 0, 0)),
        "copies": (rows("id, v", "(1, 1), (2, 1)"), rows("id, v", "(1, 1), (1, 1), (1, 1)"), [], (2, 1, 0)),
        "late_repeats": (many + "select 100009, 0", many + "select 100008, 0", [], (1, 1, 0)),
        "empty": (rows("id, v", "(1, 1)") + " where false", rows("id, v", "(1, 1)"), ["id"], (1, 0, 0)),
    }
    build_pair(project, *({name: case[side] for name, case in cases.items()} for side in (0, 1)))
    results = project.compared("diff --state prod --key id")
    assert {name: (result["key"], counts(result)) for name, result in results.items()} == {
        name: case[2:] for name, case in cases.items()
    }
    assert "not unique" in results["repeats"]["notes"][0]


def test_each_of_many_columns_is_counted_when_every_row_changed(project):
    def query(change):
        cells = ", ".join(f"case when id % {n} = 0 then {change} else 0 end as c{n}" for n in range(1, 66))
        return f"select id, {cells} from generate_series(1, 200) t (id)"

    build_pair(project, query(0), query(1))
    result = project.compared("diff --against prod --key id --limit 65")["m"]
    assert result["changed_columns"] == {f"c{n}": 200 // n for n in range(1, 66)}
    assert [sample["columns"] for sample in result["samples"]] == [
        [f"c{n}" for n in range(1, 66) if id % n == 0] for id in range(1, 66)
    ]


@pytest.mark.parametrize("against", ["prod", "far"])
def test_a_key_may_have_several_columns_with_odd_names_and_nulls(project, against):
    key = '"a, b","q""("'
    names = f"{key}, v"
    before = rows(names, "(1, null, 1), (1, '', 2), (null, null, 3), (0, null, 4)")
    after = rows(names, "(1, null, 1), (1, '', 9), (null, null, 9), (0, '', 4)")
    build_pair(project, before, after, against)
    result = project.compared(f"diff --against {against} --key '{key}'")["m"]
    assert (result["key"], counts(result)) == (["a, b", 'q"('], (1, 1, 2))


def test_a_column_is_matched_by_its_exact_name_first(duck):
    build_pair(duck, 'select 2 as a, 1 as "A"', 'select 1 as "A"', "far")
    result = duck.compared("diff --target far --against dev")["m"]
    assert [change["name"] for change in result["column_changes"]] == ["a"] and counts(result) == (0, 0, 0)


def test_json_is_shown_as_json_between_engines(duck):
    query = "select 1 as id, cast('{}' as json) as doc"
    build_pair(duck, query.format('{"b":[1.0],"a":"é"}'), query.format('{"a":"é","b":[2]}'), "far")
    [sample] = duck.compared("diff --against far --key id")["m"]["samples"]
    assert [sample[side]["doc"] for side in ("before", "after")] == [
        '{"a": "é", "b": [1]}',
        '{"a": "é", "b": [2]}',
    ]


def test_the_key_comes_from_a_constraint_or_a_test_and_else_there_is_none(duck):
    def query(value):
        return dict.fromkeys(
            ["constrained", "tested", "bare"], rows("a, b, v", f"(1, 1, {value}), (1, 2, 0)")
        )

    models = [
        {"name": "constrained", "constraints": [{"type": "primary_key", "columns": ["a", "b"]}]},
        {"name": "tested", "columns": [{"name": "b", "data_tests": ["unique"]}]},
    ]
    build_pair(duck.write({"models/p.yml": {"models": models}}), query(1), query(2))
    assert {
        name: (r["key"], r["key_from"], counts(r)) for name, r in duck.compared("diff --state prod").items()
    } == {
        "constrained": (["a", "b"], "primary key", (0, 0, 1)),
        "tested": (["b"], "unique test", (0, 0, 1)),
        "bare": ([], None, (1, 1, 0)),
    }


@pytest.mark.parametrize("key", ["--key id", ""])
def test_a_tolerance_allows_for_floats(project, key):
    query = "select id, cast(x as float8) as x from (values {}) t (id, x)"
    before = query.format("(1, '0.0049999'), (2, '2'), (3, 'NaN'), (4, null), (5, '1')")
    after = query.format("(1, '0.0050001'), (2, '2.5'), (3, 'NaN'), (4, null), (5, null)")
    build_pair(project, before, after)
    for tolerance, differing in (("0", 3), ("0.01", 2), ("1", 1)):
        result = project.compared(f"diff --state prod {key} --tolerance {tolerance}")["m"]
        assert counts(result) == ((0, 0, differing) if key else (differing, differing, 0))


@pytest.mark.parametrize("against", ["prod", "far"])
def test_totals_show_their_change_in_percent(project, against):
    before = rows("city, cents", "('Oslo', 100), ('Oslo', 100), ('Rome', 50), (null, 1), ('Bern', 9)")
    after = rows("city, cents", "('Oslo', 100), ('Oslo', 92), ('Rome', 50), (null, 1), ('Kyiv', 7)")
    build_pair(project, before, after, against)
    command = f"diff --against {against} --by city --sum cents --exit-code"
    totals = project.compared(command, code=1)["m"]["totals"]
    assert [(g["by"]["city"], g["differs"], *g["sums"]["cents"].values()) for g in totals["groups"]] == [
        ("Bern", True, 9, None, -9, -100),
        ("Kyiv", True, None, 7, 7, None),
        ("Oslo", True, 200, 192, -8, -4),
        ("Rome", False, 50, 50, 0, 0),
        (None, False, 1, 1, 0, 0),
    ]
    assert totals["overall"]["sums"]["cents"]["change"] == -10
    assert "Oslo cents 200 192 -8 -4.00%" in " ".join(project.run(command, code=1).stdout.split())
    project.run(f"{command} --where \"city = 'Rome'\"")


def test_equal_values_of_different_types_are_equal_between_engines(duck):
    pairs = [  # Postgres's, DuckDB's, and another value of DuckDB's
        ("1::smallint", "1.00::decimal(9, 2)", "1.01"),
        ("0.1::real", "0.1::double", "0.1000001::double"),
        ("12.50::numeric", "12.5::double", "12.51::double"),
        ("12345678901234567.89::numeric", "12345678901234567.890", "12345678901234567.88"),
        ("1e30::numeric + 1e-20 - 1e-20", f"{10**30}::hugeint", f"{10**30 + 1}::hugeint"),
        ("'2024-01-02'::date", "'2024-01-02'::timestamp", "'2024-01-02 00:00:01'::timestamp"),
        ("'2024-01-02 03:00+03'::timestamptz", "'2024-01-02'::timestamp", "'2024-01-02 03:00'::timestamp"),
        ("true", "1", "0"),
        ("'a'::char(3)", "'a'", "' a'"),
        ("''::varchar(5)", "''", "null::varchar"),
        ("E'a\\n\"b\"\\\\'", "'a' || chr(10) || '\"b\"\\'", "'a'"),
        ("md5('a')::uuid", "md5('a')::uuid::varchar", "md5('b')"),
        ("""'{"a": 1, "bb": [2]}'::jsonb""", """'{"bb":[2],"a":1}'::json""", """'{"bb":[3],"a":1}'::json"""),
        ("array[1, 2]", "[1, 2]", "[2, 1]"),
        ("'\\x00ff'::bytea", "'\\x00\\xff'::blob", "'a'::blob"),
        ("interval '90 minutes'", "interval 90 minute", "interval 91 minute"),
    ]

    def query(side):
        return "select 1 as id, " + ", ".join(f"{pair[side]} as c{n}" for n, pair in enumerate(pairs))

    build_pair(duck, {"same": query(0), "other": query(0)}, {"same": query(1), "other": query(2)}, "far")
    results = duck.compared("diff --against far --key id")
    assert (results["same"]["status"], results["same"]["changed_columns"]) == ("same", {})
    assert list(results["other"]["changed_columns"]) == [f"c{n}" for n in range(len(pairs))]
    duck.run("diff --against far -s same --exit-code")


def test_sources_and_new_models(project):
    source = {"name": "raw", "schema": "raw_{{ target.name }}", "tables": [{"name": "t"}]}
    project.write({"models/p.yml": {"sources": [source]}})
    for target, value in (("dev", 1), ("prod", 2)):
        project.sql(f"create schema raw_{target}; create table raw_{target}.t as select {value} as v")
    build_pair(project, "select 1 as id", {"m": "select 1 as id", "fresh": "select 1 as id"})
    project.write({"models/unbuilt.sql": "select 1 as id"})
    for other in ("--state prod", "--against prod"):
        assert {name: result["status"] for name, result in project.compared(f"diff {other}").items()} == {
            "m": "same",
            "fresh": "new",
            "unbuilt": "skipped",
            "raw.t": "different",
        }
    project.run("diff --state prod -s fresh --exit-code", code=1)


def test_exit_code_does_not_pass_when_nothing_was_compared(duck):
    duck.write({"models/m.sql": "select 1 as id"}).run("run --target prod --target-path prod")
    assert "it is not built in this target" in duck.run("diff --state prod --exit-code", code=2).stderr
    assert "both sides are" in duck.run("diff --state prod --target prod --exit-code", code=2).stderr
    duck.run("diff --state prod")


def test_values_stay_text_in_markdown_and_on_a_terminal(duck):
    build_pair(duck, "select 1 as id, 'a' as v", "select 1 as id, '<b>|@ann' || chr(10) || chr(27) as v")
    lines = duck.run("diff --state prod --key id --output markdown").lines
    assert lines[0] == "### m: different"
    assert "| 1 | v | a | &lt;b\\>\\|@&#8203;ann\\\\n\\\\x1b |" in lines
    assert "<b>|@ann\\n\\x1b" in duck.run("diff --state prod --key id").stdout


def test_controls_beyond_ascii_are_spelt_out(duck):
    build_pair(duck, "select 'a' as v", "select chr(155) || chr(8238) || '«€' as v")
    assert "\\x9b\\u202e«€" in duck.run("diff --state prod").stdout


def test_mistakes_exit_with_2(project):
    build_pair(project, "select 1 as id, 'a' as name", "select 1 as id, 'a' as name")
    project.write({"models/unbuilt.sql": "select 1 as id"})
    elsewhere = project.read("prod/manifest.json").replace('"database":"', '"database":"x')
    project.write({"elsewhere/manifest.json": elsewhere})
    for flags, message in {
        "": "nothing to compare with",
        "--state nowhere": "there is none in nowhere",
        "--state elsewhere": "this target cannot read",
        "--against prd": "did you mean 'prod'?",
        "--state prod -s unbuilt": "build it first",
        "--state prod --key idd": "did you mean 'id'?",
        "--state prod --sum name": "--sum needs numbers",
        "--state prod --where 'nope > 1'": "--where must be a condition",
        "--state prod --tolerance=-1": "--tolerance must be a number",
    }.items():
        assert message in project.run(f"diff {flags}", code=2).stderr


def test_production_may_be_another_file_attached_or_not(duck):
    prod = {"type": "duckdb", "path": str(duck.root / "prod.duckdb"), "config_options": NO_DOWNLOADS}
    dev = prod | {"path": str(duck.database)}
    for own in (dev, dev | {"attach": [{"path": prod["path"], "read_only": True}]}):
        duck.write({"profiles.yml": {"test": {"target": "dev", "outputs": {"dev": own, "prod": prod}}}})
        build_pair(duck, "select 1 as id, 1 as v", "select 1 as id, 2 as v")
        assert counts(duck.compared("diff --against prod --key id")["m"]) == (0, 0, 1)
    assert counts(duck.compared("diff --state prod --key id")["m"]) == (0, 0, 1)
