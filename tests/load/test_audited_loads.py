"""`build --load --audit` tests a load before anyone else can see it."""

import sys

import pytest

BUILD = "build --load --audit"
MODES = [
    {"mode": "replace"},
    {"mode": "append"},
    {"mode": "append", "cursor": "id"},
    {"mode": "merge", "key": "id"},
]
NOT_NEGATIVE = "select * from {} where v < 0"
ITEMS = "{{ source('shop', 'items') }}"


def declare(project, tested=ITEMS, origin=None, **load):
    project.source(origin, **load)
    return project.write(
        {
            "models/staged.sql": f"select items.id, items.v from {ITEMS}",
            "models/report.sql": "select sum(v) as total from {{ ref('staged') }}",
            "tests/not_negative.sql": NOT_NEGATIVE.format(tested),
        }
    )


def total(project):
    return project.query("select total from main.report")[0][0]


def relations(project):
    listed = project.query(
        "select table_name from information_schema.tables where table_schema in ('raw', 'main')"
    )
    return sorted(name for (name,) in listed)


def state(project):
    return project.query("select * from raw._lauter_loads")


@pytest.mark.parametrize("tested", [ITEMS, "{{ ref('staged') }}"], ids=["on the source", "on a view"])
@pytest.mark.parametrize("load", MODES, ids=lambda load: "-".join(load.values()))
def test_a_load_that_fails_its_tests_changes_nothing(project, load, tested):
    declare(project, tested, **load).write({"landing/a.csv": "id,v\n1,100\n"}).run(BUILD)
    before = project.types(), state(project)

    output = project.write({"landing/b.csv": "id,v,note\n2,-1.5,x\n"}).run(BUILD, code=1).output
    assert project.statuses()["shop.items"] == "skipped" and "items__lauter_audit" in output
    assert (total(project), project.types(), state(project)) == ("100", *before)
    assert project.rows("id", table="items__lauter_audit") == ["1", "2"]

    # The file is not marked as loaded, so it may still be corrected.
    project.write({"landing/b.csv": "id,v,note\n2,0.5,x\n"}).run("retry")
    assert total(project) == "100.5"
    assert project.rows("id", "note") == [("1", None), ("2", "x")]
    assert relations(project) == ["_lauter_loads", "items", "report", "staged"]
    assert "lauter_audit" not in project.read("target/compiled/test/models/staged.sql")
    project.run(BUILD)
    assert project.rows("id") == ["1", "2"]


def test_a_first_load_that_is_held_back_makes_no_table(project):
    declare(project, bad_rows="keep").write({"landing/a.csv": "id,v\n1,-1\nbad\n"}).run(BUILD, code=1)
    assert project.types() == {} and state(project) == []
    project.load()
    assert relations(project) == ["_lauter_loads", "items", "items__bad_rows"]
    assert project.rows("line", table="items__bad_rows") == ["3"]


def test_a_source_is_asked_once_and_a_held_cursor_stays(project):
    script = (
        "import os; print(os.getenv('LAUTER_CURSOR'), file=open('asked', 'a')); print(open('out').read())"
    )
    declare(project, origin={"command": [sys.executable, "-c", script]}, cursor="id")
    project.write({"out": '{"id": 1, "v": 1}'}).run(BUILD)
    project.write({"out": '{"id": 9, "v": -1}'}).run(BUILD, code=1)
    project.write({"out": '{"id": 2, "v": 2}'}).run(BUILD)
    assert project.read("asked").split() == ["None", "1", "1"]
    assert total(project) == "3"
    assert project.results()["shop.items"]["message"] == "1 row"


def test_deleted_and_restored_rows_are_tested_too(project, new_warehouse):
    erp = new_warehouse("duckdb")
    erp.query("create table orders as select n as id, 1 as v, n as changed from range(1, 4) numbers(n)")
    origin = {"sql": {"connection": "erp", "table": "orders"}}
    declare(project, origin=origin, key="id", cursor="changed", deletes="remove").profile({"erp": erp.output})
    project.write(
        {"tests/has_first.sql": f"select 1 as n where not exists (select 1 from {ITEMS} where id = 1)"}
    )
    project.run(BUILD)
    erp.query("delete from orders where id = 2")
    project.run(BUILD)
    assert project.rows("id") == ["1", "3"]
    erp.query("delete from orders where id = 1")
    project.run(BUILD, code=1)
    assert project.rows("id") == ["1", "3"]
    erp.query("insert into orders values (1, 1, 1), (2, 1, 2)")
    project.run(BUILD)
    assert project.rows("id") == ["1", "2", "3"]


def test_a_file_that_changes_after_its_tests_is_not_published(local):
    declare(local, "{{ ref('staged') }}").write({"landing/a.csv": "id,v\n1,100\n"}).run(BUILD)
    spoil = "copy (select 2 as id, -50 as v) to 'landing/b.csv'"
    model = f'{{{{ config(pre_hook="{spoil}") }}}} select id, v from {ITEMS}'
    local.write({"landing/b.csv": "id,v\n2,5\n", "models/staged.sql": model}).run(BUILD, code=1)
    assert "changed while" in local.results()["shop.items"]["message"]
    assert total(local) == "100"


def test_an_audited_view_has_its_load_audited_without_the_flag(local):
    declare(local, "{{ ref('staged') }}").configure({"models": {"+meta": {"lauter": {"audit": True}}}})
    unit_test = {
        "name": "passes_rows_on",
        "model": "staged",
        "given": [{"input": "source('shop', 'items')", "rows": [{"id": 1, "v": 2}]}],
        "expect": {"rows": [{"id": 1, "v": 2}]},
    }
    local.write({"models/staged.sql": f"select id, v from {ITEMS}"})
    local.write({"models/unit.yml": {"unit_tests": [unit_test]}, "landing/a.csv": "id,v\n1,100\n"})
    local.run("build --load")
    local.write({"landing/b.csv": "id,v\n2,-1\n"}).run("build --load", code=1)
    local.run(BUILD + " -s source:shop not_negative", code=1)
    assert total(local) == "100"


@pytest.mark.parametrize("load", MODES, ids=lambda load: "-".join(load.values()))
def test_without_transactions(local, load):
    declare(local, **load).profile(disable_transactions=True)
    local.write({"landing/a.csv": "id,v\n1,100\n"}).run(BUILD)
    local.write({"landing/b.csv": "id,v\n2,-1\n"}).run(BUILD, code=1)
    assert total(local) == "100"
    local.write({"landing/b.csv": "id,v\n2,1\n"}).run(BUILD)
    assert total(local) == "101"


def test_a_load_with_nothing_new_copies_nothing(local):
    declare(local).write({"landing/a.csv": "id,v\n1,100\n"}).run(BUILD)
    assert "items__lauter_audit" not in local.run(BUILD + " --debug").output
