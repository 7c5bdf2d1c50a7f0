"""`lauter lineage`. No model is ever built here."""

import pytest

RAW = """
    create schema raw;
    create table raw.orders (id integer, customer_id integer, cents integer, day date, note text);
    create table raw.customers (customer_id integer, name text, boss_id integer)"""
SOURCES = {"sources": [{"name": "raw", "tables": [{"name": "orders"}, {"name": "customers"}]}]}

# A query over `o` and `c`, and what each of its columns is made from. `o.` stands for the table's rows.
QUERIES = {
    "star": ("select * from {c}", {"customer_id": "c.customer_id", "name": "c.name", "boss_id": "c.boss_id"}),
    "ctes": (
        "with a as (select id, cents * 2 as x from {o}), b (k, v) as (select * from a)"
        " select b.*, 1 as one from b",
        {"k": "o.id", "v": "o.cents", "one": ""},
    ),
    "shadowed": (
        "with orders as (select orders.note as id from {o}) select id from orders",
        {"id": "o.note"},
    ),
    "joins": (
        "select l.id, name, r.customer_id from {o} l left join {c} r on l.customer_id = r.customer_id",
        {"id": "o.id", "name": "c.name", "customer_id": "c.customer_id"},
    ),
    "join_using": (
        "select * from (select id, customer_id from {o}) l full join (select name, customer_id from {c}) r"
        " using (customer_id)",
        {"id": "o.id", "customer_id": "c.customer_id o.customer_id", "name": "c.name"},
    ),
    "unions": (
        "select id, note from {o} union all select boss_id, name from {c} except select cents, 'x' from {o}",
        {"id": "c.boss_id o.id", "note": "c.name o.note"},
    ),
    "subqueries": (
        "select (select max(cents) from {o} where orders.customer_id = c.customer_id) as most from {c} c",
        {"most": "o.cents"},
    ),
    "lateral": (
        "select x.y from {o} o cross join lateral (select o.cents + o.id as y) x",
        {"y": "o.cents o.id"},
    ),
    "windows": (
        "select sum(cents) over w as total from {o} window w as (partition by customer_id order by day)",
        {"total": "o.cents o.customer_id o.day"},
    ),
    "aggregates": (
        "select day, count(*) as n, sum(cents) filter (where note = '') as s, current_date as today"
        " from {o} group by 1",
        {"day": "o.day", "n": "o.", "s": "o.cents o.note", "today": ""},
    ),
    "recursion": (
        "with recursive r (a, b) as (select customer_id, 0 from {c} union all"
        " select boss_id, a from r join {c} on customer_id = a) select b from r",
        {"b": "c.boss_id c.customer_id"},
    ),
    "row_member": ("select (o).cents as x from {o} o", {"x": "o.cents"}),
    "functions": ("select g.n from {o}, generate_series(1, cents) g (n)", {"n": "o.cents"}),
}
ENGINE_QUERIES = {
    "duckdb": {
        "star_forms": (
            "select * exclude (boss_id) replace (name || boss_id as name) rename"
            " (customer_id as id) from {c}",
            {"id": "c.customer_id", "name": "c.boss_id c.name"},
        ),
        "by_name": (
            "select id, note from {o} union all by name select name as note from {c}",
            {"id": "o.id", "note": "c.name o.note"},
        ),
        "lambdas": (
            "select id + 1 as next, list_transform([next], cents -> cents + 1) as l from {o}",
            {"next": "o.id", "l": "o.id"},
        ),
        "chained": (
            "select note.upper().concat(id) as a, o.note.lower() as b from {o} o",
            {"a": "o.id o.note", "b": "o.note"},
        ),
        "unpivoted": (
            "unpivot (select day, id, cents from {o}) on id, cents into name k value v",
            {"day": "o.day", "k": "", "v": "o.cents o.id"},
        ),
    },
    "postgres": {"json_path": ("select note::jsonb #>> '{{a,b}}' as b from {o}", {"b": "o.note"})},
}


def name(end):
    return f"{end['name']}.{end['column']}" if end["column"] else end["name"]


def edges(report):
    return {(name(edge["from"]), name(edge["to"]), edge["kind"]) for edge in report["edges"]}


@pytest.fixture
def shop(duck):
    duck.sql(RAW)
    tests = [{"name": "cents", "data_tests": ["not_null"]}, {"name": "id", "data_tests": ["unique"]}]
    exposure = {
        "name": "board",
        "type": "dashboard",
        "owner": {"name": "Ann"},
        "depends_on": ["ref('sales')"],
    }
    return duck.write(
        {
            "models/p.yml": SOURCES
            | {"models": [{"name": "stg", "columns": tests}], "exposures": [exposure]},
            "models/stg.sql": "select id, cents, day, note from {{ source('raw', 'orders') }}",
            "models/paid.sql": "{{ config(materialized='ephemeral') }} select * from {{ ref('stg') }}",
            "models/sales.sql": "select day, sum(cents) as total from {{ ref('paid') }}"
            " where note = '' group by 1",
        }
    )


def test_columns_are_followed_through_every_form_of_query(project):
    project.sql(RAW)
    cases = QUERIES | ENGINE_QUERIES[project.engine]
    tables = {"o": "{{ source('raw', 'orders') }}", "c": "{{ source('raw', 'customers') }}"}
    project.write({f"models/{case}.sql": sql.format(**tables) for case, (sql, _) in cases.items()})
    report = project.write({"models/p.yml": SOURCES}).report("lineage -s resource_type:model")
    found = {name(root): [] for root in report["roots"] if root["column"]}
    for edge in report["edges"]:
        if edge["to"]["column"]:
            found[name(edge["to"])].append(f"{edge['from']['name'][4]}.{edge['from']['column'] or ''}")
    assert {column: " ".join(sorted(origins)) for column, origins in found.items()} == {
        f"{case}.{column}": origins
        for case, (_, columns) in cases.items()
        for column, origins in columns.items()
    }
    assert report["unresolved"] == []
    assert project.tables() == [("raw", "customers"), ("raw", "orders")]


def test_a_tree_leads_through_an_ephemeral_model_to_the_source(shop):
    assert shop.run("lineage sales.TOTAL").lines == [
        "sales.total",
        "└── paid.cents  (ephemeral, an input)",
        "    └── stg.cents",
        "        └── raw.orders.cents  (source)",
    ]


def test_downstream_reaches_tests_filters_and_exposures(shop):
    assert edges(shop.report("lineage raw.orders.cents --downstream")) == {
        ("raw.orders.cents", "stg.cents", "copy"),
        ("stg.cents", "not_null_stg_cents", "reads"),
        ("stg.cents", "paid.cents", "copy"),
        ("paid.cents", "sales.total", "computed"),
        ("sales.total", "board", "depends"),
    }
    assert edges(shop.report("lineage paid.note --downstream")) == {
        ("paid.note", "sales", "reads"),
        ("sales", "board", "depends"),
    }
    assert edges(shop.report("lineage paid.id --downstream")) == set()


def test_downstream_reaches_the_filter_of_an_incremental_run(shop):
    head = "{{ config(materialized='incremental') }} select cents from {{ ref('paid') }}"
    shop.write({"models/log.sql": head + "{{ ' where id > 0' if is_incremental() }}"})
    assert edges(shop.report("lineage paid.id --downstream")) == {("paid.id", "log", "reads")}


def test_the_site_asks_the_engine_only_about_what_is_not_built_as_it_is_now(shop):
    shop.run("run")
    shop.write({"models/sales.sql": "select day, max(cents) as most from {{ ref('paid') }} group by 1"})
    log = shop.run("docs generate --debug").stdout
    assert [name for name in ("stg", "paid", "sales") if f"On model.test.{name}: describing" in log] == [
        "paid",
        "sales",
    ]


def test_a_selection_limits_what_is_shown(shop):
    report = shop.report("lineage stg.cents --downstream --exclude resource_type:test sales")
    assert edges(report) == {("stg.cents", "paid.cents", "copy")}


def test_a_whole_model_shows_its_parents_and_every_column(shop):
    assert edges(shop.report("lineage sales")) >= {
        ("raw.orders", "stg", "depends"),
        ("paid.day", "sales.day", "copy"),
        ("paid.cents", "sales.total", "computed"),
    }


def test_mermaid_keeps_names_as_text(shop):
    shop.write({"models/odd.sql": """select day as "a""]<b>" from {{ ref('stg') }}"""})
    lines = shop.run("lineage odd --output mermaid").lines
    assert lines[0] == "flowchart LR"
    assert '  n3["odd.a#34;#93;#60;b#62;"]' in lines and "  n4 --> n3" in lines
    assert shop.run("lineage odd --output markdown").lines[:2] == ["```mermaid", "flowchart LR"]


def test_what_cannot_be_resolved_is_marked(shop):
    shop.write(
        {
            "models/py.py": "def model(dbt, session):\n    return dbt.ref('stg')",
            "models/after_py.sql": "select cents from {{ ref('py') }}",
            "models/literal.sql": "select x from nowhere.a, nowhere.b",
        }
    )
    assert "py.cents  [unresolved: it is a Python model]" in shop.run("lineage after_py.cents").stdout
    assert ("stg.day", "py", "unknown") in edges(shop.report("lineage stg.day --downstream"))
    [gap] = shop.report("lineage literal.x")["unresolved"]
    assert gap["reason"] == "cannot tell which table has 'x'"


def test_a_source_that_is_not_there_is_still_reached(shop):
    shop.sql("drop table raw.orders")
    shop.write({"models/stg.sql": "select * from {{ source('raw', 'orders') }}"})
    assert ("raw.orders.cents", "stg.cents", "copy") in edges(shop.report("lineage sales.total"))


@pytest.mark.parametrize(
    ("operand", "message"),
    [("sale", "did you mean 'sales'?"), ("sales.totl", "did you mean 'total'?"), ("", "nothing to trace")],
)
def test_an_unknown_name_is_an_error(shop, operand, message):
    run = shop.run(f"lineage {operand}", code=2)
    assert message in run.stderr and run.stdout == ""
