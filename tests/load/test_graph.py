"""Loads among the other nodes, their settings, and the guards on raw tables."""

import sys

import pytest

MODELS = {
    "models/of_items.sql": "select * from {{ source('shop', 'items') }}",
    "models/of_other.sql": "select * from {{ source('shop', 'other') }}",
}
TABLES = {name: {"from": {"files": f"{name}.csv"}} for name in ("items", "other")}


@pytest.mark.parametrize("audit", ["", "--audit"])
def test_a_failed_load_skips_only_what_depends_on_it(project, audit):
    project.sources(TABLES).write(MODELS | {"items.csv": "id\n1\n", "other.csv": "id,a\n1\n"})
    output = project.run(f"build --load {audit}", code=1).stdout
    statuses = {"shop.items": "success", "of_items": "success", "shop.other": "error", "of_other": "skipped"}
    assert project.statuses() == statuses
    assert "OK source raw.items (1 row" in output and "1 source loaded, 1 source errored" in output
    project.write({"other.csv": "id\n2\n"}).run("retry")
    assert project.statuses() == {"shop.other": "success", "of_other": "success"}
    project.run("build --load --select +of_items")
    assert project.statuses() == {"shop.items": "success", "of_items": "success"}


def test_a_model_does_not_wait_for_other_sources(local):
    waits = (
        "import os, time\nwhile not os.path.exists('target/run/test/models/of_items.sql'): time.sleep(0.02)"
    )
    other = {"from": {"command": [sys.executable, "-c", waits + "\nprint('{\"id\": 2}')"]}}
    local.sources(TABLES | {"other": other}).write(MODELS | {"items.csv": "id\n1\n"}).run("build --load")
    assert local.query("select id from of_other") == [("2",)]


def test_only_a_load_touches_a_raw_table(project):
    project.source().write({"models/of_items.sql": MODELS["models/of_items.sql"]}).load({"a.csv": "id\n1\n"})
    before = project.rows("id", "_loaded_at")
    project.run("build --load --full-refresh")
    project.write({"landing/b.csv": "id\n2\n"})
    for flags in ("", "--full-refresh", "--load --empty", "--load --sample '3 days'"):
        project.run(f"build {flags}")
    assert "--reload needs --select" in project.load(flags="--reload", code=2).output
    assert project.rows("id", "_loaded_at") == before


def test_a_table_belongs_to_the_target_that_loaded_it(project):
    project.source().load({"a.csv": "id\n1\n"})
    assert "belongs to the target 'dev'" in project.refusal({"b.csv": "id\n2\n"}, "--target prod")
    assert project.rows("id") == ["1"]
    project.load(flags="--target prod --take-over")
    assert project.rows("id") == ["1", "2"]
    assert "belongs to the target 'prod'" in project.refusal()


def test_a_table_of_another_tool_is_not_touched_unasked(project):
    project.query("create schema raw; create table raw.items (id smallint); insert into raw.items values (1)")
    assert "not loaded by lauter" in project.source(mode="replace").refusal({"a.csv": "id\n70000\n"})
    project.source(mode="append").load(flags="--take-over")
    assert project.rows("id") == ["1", "70000"]


def test_the_sources_settings_merge_deeply_into_its_tables(local):
    shared = {"mode": "merge", "key": ["id"], "cursor": {"column": "at"}, "from": {"options": {"delim": ":"}}}
    own = {"from": {"files": "landing/*"}, "cursor": {"initial": 8}}
    local.sources({"items": own, "other": {}}, config={"meta": {"lauter": {"load": shared}}})
    local.write({"models/sources.yml": local.read("models/sources.yml").replace("load: {}", "load: null")})
    local.load({"1.csv": "id:at\n1:9\n1:10\n"})
    local.write({"landing/2.csv": "id:at\n2:8\n3:7\n"})
    local.run("load", "--project-dir", local.root, "--profiles-dir", local.root, cwd=local.root.parent)
    assert local.statuses() == {"shop.items": "success"}
    assert local.rows() == [("1", "10"), ("2", "8")]


@pytest.mark.parametrize(
    ("load", "message"),
    [
        ({"curser": "at"}, "did you mean 'cursor'"),
        ({"mode": "merge"}, "`lauter.load.key` is needed"),
        ({"mode": "sync"}, "append, merge, replace"),
        ({"cursor": {"column": "at", "lookback": "soon"}}, "cannot be 'soon'"),
        ({"from": {"file": "a.csv"}}, "did you mean 'files'"),
        ({"from": {"files": "a.csv", "command": ["x"]}}, "exactly one of"),
        ({"from": {"command": "cat a.jsonl"}}, "must be a list"),
        ({"from": {"sql": {"connection": "dev"}}}, "or `query` is needed"),
        ({"from": {"http": {"url": "http://127.0.0.1/{item}"}}}, "what `{item}` stands for"),
        ({"from": None, "mode": "append"}, "exactly one of"),
    ],
)
def test_a_wrong_setting_is_named(local, load, message):
    output = local.source(**load).run("parse", code=2).output
    assert message in output and "models/sources.yml:" in output


def test_only_the_root_project_declares_loads(local):
    sources = local.script("open('ran', 'w')").read("models/sources.yml")
    package = {"dbt_project.yml": {"name": "guest", "version": "1.0.0"}, "models/sources.yml": sources}
    local.write({f"dbt_packages/guest/{name}": text for name, text in package.items()})
    assert "only the root project" in local.write({"models/sources.yml": None}).load(code=2).output
    assert not list(local.root.rglob("ran"))


def test_no_seed_may_fill_a_loaded_table(local):
    local.profile(schema="raw").source().write({"seeds/items.csv": "id\n1\n"})
    assert "filled by 'seed.test.items' too" in local.run("seed --full-refresh", code=2).output
