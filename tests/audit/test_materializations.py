"""Whatever the materialization, a failed audit keeps the last good rows, and a green one is a plain build."""

import pytest
from audit.marts import KINDS, contents, incremental, model, set_rows, side_relations, with_test, write_marts

FIRST = [(1, "a", 2024), (2, "b", 2024)]
REPEATED = [(3, "c", 2025), (4, "c", 2025)]
MENDED = [(2, "c", 2025), (3, "d", 2025)]


@pytest.fixture(autouse=True)
def in_the_project(tmp_path, monkeypatch):
    """An external model's view names its file from there."""
    (tmp_path / "project").mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path / "project")


@pytest.mark.parametrize("flags", ["", "--full-refresh"])
def test_a_failed_test_keeps_the_last_good_rows(anywhere, flags):
    kinds = KINDS[anywhere.engine]
    write_marts(anywhere, kinds)
    set_rows(anywhere, FIRST)
    anywhere.run("build --audit")
    good = contents(anywhere, kinds)
    assert good == {kind: [("1", "a"), ("2", "b")] for kind in kinds}
    assert side_relations(anywhere) == []

    set_rows(anywhere, REPEATED)
    output = anywhere.run(f"build --audit {flags}", code=1).output
    assert contents(anywhere, kinds) == good
    for kind in kinds:
        assert anywhere.statuses()[f"m_{kind}"] == "skipped"
        assert anywhere.statuses()[f"unique_m_{kind}_label"] == "fail"
        test = anywhere.results()[f"unique_m_{kind}_label"]["compiled_code"]
        assert anywhere.rows(test) == [("c", "2")]
    assert "m_table__lauter_audit" in output

    anywhere.run("retry", code=1)
    assert "error" not in anywhere.statuses().values()
    assert contents(anywhere, kinds) == good

    set_rows(anywhere, MENDED)
    anywhere.run("retry")
    assert all(("3", "d") in rows and ("4", "c") not in rows for rows in contents(anywhere, kinds).values())
    assert side_relations(anywhere) == []


def test_a_first_build_that_fails_publishes_nothing(anywhere):
    write_marts(anywhere, KINDS[anywhere.engine])
    set_rows(anywhere, REPEATED)
    anywhere.run("build --audit", code=1)
    names = anywhere.rows("select table_name from information_schema.tables where table_schema = 'main'")
    assert [name for (name,) in names if "__lauter" not in name] == ["raw"]
    assert not list(anywhere.root.glob("*.parquet"))

    anywhere.run("retry", code=1)
    assert "error" not in anywhere.statuses().values()
    anywhere.run("build --exclude test_type:data")
    assert side_relations(anywhere) == []


def test_a_green_audit_ends_as_a_plain_build_does(anywhere):
    kinds = KINDS[anywhere.engine]
    log = "insert into main.log values ('{} {{{{ this.name }}}} {{{{ is_incremental() }}}}')"
    write_marts(anywhere, kinds, pre_hook=log.format("pre"), post_hook=log.format("post"))
    outcomes = []
    for flags in ("", "--audit"):
        anywhere.query("create table main.log (line text)")
        for rows in (FIRST, MENDED):
            set_rows(anywhere, rows)
            anywhere.run(f"build --threads 1 {flags}")
        code = {name: result["compiled_code"] for name, result in anywhere.results().items()}
        hooks = sorted(line for (line,) in anywhere.rows("select * from main.log") if "micro" not in line)
        outcomes.append((contents(anywhere, kinds), anywhere.statuses(), hooks, code))
        tables = anywhere.rows("""select table_name, replace(table_type, 'BASE ', '')
            from information_schema.tables where table_schema = 'main'""")
        anywhere.query(";".join(f"drop {kind} if exists main.{name} cascade" for name, kind in tables))
    for plain, audited in zip(*outcomes):
        assert audited == plain
    assert not [
        path for path in anywhere.root.glob("target/compiled/**/*.sql") if "__lauter" in path.read_text()
    ]


OLD = "values (1, 1, 'a'), (1, 2, 'b'), (2, 1, 'c'), (null, 1, 'd')"
NEW = "values (1, 2, 'B', 7), (null, 1, 'd', 8), (3, null, 'e', 5), (4.2, 1, 'f', 9), (2, 1, 'C', 6)"
STRATEGIES = {
    "two_keys": incremental("delete+insert", unique_key=["k", "n"]),
    "one_key": incremental("delete+insert", unique_key="k"),
    "expression": incremental("delete+insert", unique_key="k + n"),
    "no_key": incremental("merge"),
    "limited": incremental(
        "merge", unique_key=["k", "n"], incremental_predicates=["DBT_INTERNAL_DEST.k > 1"]
    ),
    "some_columns": incremental("merge", unique_key=["k", "n"], merge_update_columns=["n"]),
    "widened": incremental("merge", unique_key=["k", "n"], on_schema_change="append_new_columns"),
    "new_key": incremental("delete+insert", unique_key="extra", on_schema_change="append_new_columns"),
    "retyped": incremental("delete+insert", unique_key="k", on_schema_change="sync_all_columns"),
}


def test_an_incremental_candidate_shows_just_what_is_published(anywhere):
    strategies = dict(STRATEGIES)
    if anywhere.engine == "duckdb":
        strategies["named"] = incremental("delete+insert", unique_key="k", predicates=["named.n = 1"])
        strategies["listed"] = incremental("insert_overwrite", partition_by="k", partitions=[3])
    rows = f"({{% if is_incremental() %}}{NEW}) t(k, n, v, extra){{% else %}}{OLD}) t(k, n, v){{% endif %}}"
    for name, config in strategies.items():
        check = f"select * from {{{{ ref('{name}') }}}} where {{{{ var('fail', false) }}}}"
        sql = f"select {'*' if 'on_schema_change' in config else 'k, n, v'} from {rows}"
        anywhere.write({f"models/{name}.sql": model(sql, **config), f"tests/t_{name}.sql": check})
    anywhere.run("build")
    anywhere.run("build --audit --vars 'fail: true'", code=1)
    seen = {name: sorted(anywhere.rows(f"select * from main.{name}__lauter_audit")) for name in strategies}
    copied = anywhere.rows("""select table_name from information_schema.tables
        where table_name like '%lauter_audit' and table_type <> 'VIEW' order by 1""")
    assert copied == [("new_key__lauter_audit",), ("retyped__lauter_audit",)]
    assert sorted(anywhere.rows("select v from main.two_keys__lauter_trial where v in ('a', 'b', 'c')")) == []

    output = anywhere.run("build --audit").output
    assert seen == {name: sorted(anywhere.rows(f"select * from main.{name}")) for name in strategies}
    assert output.count("the model 'one_key' gives rows whose unique_key 'k' is NULL") == 1


def test_a_batch_that_clashes_with_old_rows_is_held_back(anywhere):
    kinds = {kind: KINDS[anywhere.engine][kind] for kind in ("append", "merge", "snapshot", "microbatch")}
    write_marts(anywhere, kinds)
    set_rows(anywhere, FIRST)
    anywhere.run("build --audit")
    set_rows(anywhere, [(3, "a", 2025)])
    anywhere.run("build --audit --event-time-start 2025-01-01 --event-time-end 2026-01-01", code=1)
    assert contents(anywhere, kinds) == {kind: [("1", "a"), ("2", "b")] for kind in kinds}


def test_a_python_model_runs_once_and_reads_its_own_table(anywhere):
    code = """
        def model(dbt, session):
            dbt.config(materialized="incremental")
            old = session.sql(f"select count(*) from {dbt.this}").fetchone()[0] if dbt.is_incremental else 0
            print("running the model")
            return session.sql(f"select least({old}, 1) as label")
        """
    anywhere.write({"models/py.py": code, "models/py.yml": with_test("py")})
    for exit_code in (0, 0, 1):
        assert anywhere.run("build --audit", code=exit_code).output.count("running the model") == 1
    assert anywhere.rows("select * from main.py order by 1") == [("0",), ("1",)]


def test_a_table_function_is_held_back(project):
    project.write(
        {
            "models/f.sql": model("select {{ var('n') }} as n", materialized="table_function"),
            "tests/small.sql": "select * from {{ ref('f') }}() where n > 1",
        }
    )
    project.run("build --audit --vars 'n: 1'")
    assert project.query("select function_name from duckdb_functions() where not internal") == [("f",)]
    project.run("build --audit --vars 'n: 2'", code=1)
    assert project.query("from f()") == [(1,)]


def test_long_names_and_contracts(anywhere):
    first, second = "n" * 62 + "1", "n" * 62 + "2"
    column = {
        "name": "label",
        "data_type": "int",
        "constraints": [{"type": "primary_key"}],
        "data_tests": ["unique"],
    }
    contract = {"name": "a", "config": {"contract": {"enforced": True}}, "columns": [column]}
    keyed = incremental("delete+insert", unique_key="label", on_schema_change="fail")
    anywhere.write(
        {
            "models/a.sql": model("select {{ var('n') }} as label", alias=first, **keyed),
            "models/b.sql": model("select * from {{ ref('a') }}", alias=second),
            "models/p.yml": {"models": [contract, *with_test("b")["models"]]},
        }
    )
    for n in (1, 2):
        anywhere.run(f"build --audit --vars 'n: {n}'")
    assert anywhere.rows(f"select * from main.{second} order by 1") == [("1",), ("2",)]
    assert side_relations(anywhere) == []
