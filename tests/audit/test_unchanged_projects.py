"""SQL and hooks that work in a plain build, and that an audit's side names and two steps must not break."""

import pytest
from audit.marts import incremental, model, set_rows, side_relations, with_test

ROWS = "select id, label from main.raw"
ORDERS = "{{ ref('orders') }}"
# Each gives the ids of `orders`.
READINGS = [
    f"select orders.id from {ORDERS}",
    f'select "orders".id from {ORDERS} -- where\nwhere ORDERS.id > 0 order by orders.id',
    f"select orders.id from main.raw r, {ORDERS} where orders.id = r.id",
    f"select orders.id from main.raw r right join {ORDERS} on orders.id = r.id",
    f"select orders.id from ({ORDERS} left join main.raw r using (id))",
    f"select {ORDERS}.id from {ORDERS} where orders.id = {{{{ ref('orders').identifier }}}}.id",
    f"select id from {ORDERS} where to_json(orders) is not null",
    f"with orders as (select * from {ORDERS}) select orders.id from orders",
    f"select orders.id from {ORDERS} orders join {ORDERS} as other on other.id = orders.id",
    # Without its name, the inner table would quietly be taken for the outer.
    f"select id from main.raw orders where 1 = (select count(*) from {ORDERS} where orders.id = 1)",
    f"{{% if execute %}}{{% do run_query('select orders.id from ' ~ ref('orders')) %}}{{% endif %}}"
    f"select id from {ORDERS}",
]


def build_twice(project, files):
    for rows in ([(1, "a", 2024)], [(1, "a", 2024), (2, "b", 2024)]):
        set_rows(project, rows)
        project.write(files).run("build --audit")
    assert side_relations(project) == []


def ids(project, table):
    return [int(id) for (id,) in project.rows(f"select id from main.{table} order by 1")]


def test_a_candidate_answers_to_its_models_name(anywhere):
    files = {"models/orders.sql": model(ROWS, materialized="table")}
    for at, sql in enumerate(READINGS):
        files[f"models/m{at}.sql"] = model(sql, materialized="table")
        files[f"tests/t{at}.sql"] = (
            f"select orders.id from {ORDERS} except select m{at}.id from {{{{ ref('m{at}') }}}}"
        )
    test = {"not_null": {"config": {"where": "orders.id > 0"}}}
    build_twice(anywhere, files | {"models/p.yml": with_test("orders", test=test)})
    assert [ids(anywhere, f"m{at}") for at in range(len(READINGS))] == [[1, 2]] * len(READINGS)


@pytest.mark.parametrize("kind", ["table", "view", "incremental"])
def test_a_models_name_is_stored_as_it_is(anywhere, kind):
    sql = f"""select id, cast('{ORDERS}' as text) as whole,
        '{{{{ ref("orders").name | upper }}}}'::text as loud from {ORDERS}"""
    files = {
        "models/orders.sql": model(ROWS, materialized="table"),
        "models/m.sql": model(sql, materialized=kind),
        "tests/t.sql": f"select id from {ORDERS} except select id from {{{{ ref('m') }}}}",
    }
    build_twice(anywhere, files)
    [(whole, loud)] = anywhere.rows("select distinct whole, loud from main.m")
    assert (whole.split(".")[-1], loud) == ('"orders"', "ORDERS")


def test_a_copy_answers_to_its_models_name(anywhere):
    newer = " {% if is_incremental() %}where id > (select coalesce(max(m.id), 0) from {{ this }}){% endif %}"
    pruning = "{% if is_incremental() %}delete from {{ this }} where m.id = 1{% endif %}"
    sql = model(ROWS + newer, **incremental("append", pre_hook=pruning))
    build_twice(anywhere, {"models/m.sql": sql, "models/p.yml": with_test("m")})
    assert ids(anywhere, "m") == [1, 2]


def test_such_a_test_can_be_run_by_hand_and_is_blamed_at_its_line(anywhere):
    set_rows(anywhere, [(1, "a", 2024)])
    test = f"select orders.id from {ORDERS}\nwhere orders.id = 1"
    anywhere.write({"models/orders.sql": model(ROWS, materialized="table"), "tests/t.sql": test})
    anywhere.run("build --audit", code=1)
    assert anywhere.rows(anywhere.read("target/compiled/test/tests/t.sql")) == [("1",)]
    output = anywhere.write({"tests/t.sql": test + " and nope"}).run("build --audit", code=1).output
    assert "tests/t.sql:2:25" in output


@pytest.mark.parametrize("config", [{"materialized": "table"}, incremental("delete+insert", unique_key="id")])
@pytest.mark.parametrize("setup", ["pre_hook", "sql_header"])
def test_a_post_hook_finds_the_temporary_table_of_a_pre_hook(anywhere, config, setup):
    anywhere.query("create table main.log (id int)")
    hooks = {
        setup: f"create temp table taken as {ROWS};",
        "post_hook": "insert into main.log select id from taken",
    }
    files = {"models/m.sql": model("select * from taken", **config, **hooks), "models/p.yml": with_test("m")}
    build_twice(anywhere, files)
    assert (ids(anywhere, "m"), ids(anywhere, "log")) == ([1, 2], [1, 1, 2])


def test_a_view_is_published_with_the_settings_of_its_pre_hook(anywhere):
    if anywhere.engine == "duckdb":
        sql = model(
            ROWS, pre_hook="set variable n = 7", post_hook="insert into log values (getvariable('n'))"
        )
    else:
        hooks = {"pre_hook": "set search_path = main", "post_hook": "insert into log values (7)"}
        sql = model("select * from raw", **hooks)
    anywhere.query("create table main.log (id int)")
    build_twice(anywhere, {"models/m.sql": sql, "models/p.yml": with_test("m")})
    assert (ids(anywhere, "m"), ids(anywhere, "log")) == ([1, 2], [7, 7])


def test_a_python_model_does_not_wait_for_a_kept_connection(project):
    files = {
        "models/m.sql": model(
            ROWS, materialized="table", pre_hook="set variable n = 1", post_hook="select 1"
        ),
        "models/p.py": "def model(dbt, session):\n    return dbt.ref('m')",
        "tests/t.sql": "select id from {{ ref('m') }} except select id from {{ ref('p') }}",
    }
    project.rows = project.query
    build_twice(project, files)
    assert ids(project, "p") == [1, 2]
