"""The fields of a DuckDB profile, and sources that are files."""

import duckdb
import pytest


def printed(project, *expressions, code=0):
    body = "".join(f"{{{{ print({expression}) }}}}" for expression in expressions)
    project.write({"macros/check.sql": "{% macro check() %}" + body + "{% endmacro %}"})
    return project.run("run-operation check --quiet", code=code).lines


def scalar(sql):
    return f'run_query("{sql}")[0][0]'


@pytest.mark.parametrize(
    ("path", "database"),
    [
        (":memory:", "memory"),
        ("my-data.db", "my-data"),
        ("shop.v2.duckdb", "shop"),
        ("main.duckdb", "main_db"),
    ],
)
def test_the_path_names_the_database(project, path, database):
    project.profile(path=path)
    lines = printed(project, "target.database", scalar("select current_database()"), "target.schema")
    assert lines == [database, database, "main"]


def test_models_share_one_database_in_memory(project):
    project.profile(path=":memory:").write(
        {
            "models/a.sql": "{{ config(materialized='table') }} select 1 as id",
            "tests/has_row.sql": "select 1 from {{ ref('a') }} having count(*) != 1",
        }
    ).run("build")
    assert project.statuses() == {"a": "success", "has_row": "pass"}


def test_settings_options_and_built_in_extensions_apply(project):
    options = {"autoinstall_known_extensions": False, "default_order": "desc"}
    project.profile(settings={"TimeZone": "Asia/Tokyo"}, config_options=options, extensions=["json"])
    assert printed(
        project, scalar("select '2024-01-01 00:00:00Z'::timestamptz"), scalar("from range(3) order by 1")
    ) == ["2024-01-01 09:00:00+09:00", "2"]


def test_attached_files_are_read_and_written(project):
    with duckdb.connect(str(project.root / "it's.duckdb")) as raw:
        raw.execute("create table t as select 7 as a")
    attach = [{"path": "it's.duckdb", "alias": "raw", "read_only": True}, {"path": "out.duckdb"}]
    project.profile(attach=attach).write(
        {
            "models/copy.sql": "{{ config(materialized='table', database='out') }} from raw.main.t",
            "models/denied.sql": "{{ config(pre_hook='delete from raw.main.t') }} select 1 as a",
        }
    ).run("run", code=1)
    assert project.statuses() == {"copy": "success", "denied": "error"}
    with duckdb.connect(str(project.root / "out.duckdb")) as out:
        assert out.execute("from copy").fetchall() == [(7,)]


def test_secrets_are_created_and_never_shown(project):
    secret = {
        "type": "http",
        "name": "api",
        "bearer_token": "hunter'2",
        "scope": ["http://a.test", "http://b.test"],
    }
    project.profile(secrets=[secret])
    lines = printed(project, scalar("select name || len(scope) from duckdb_secrets()"), "target")
    assert lines[0] == "api2"

    project.profile(secrets=[secret | {"nonsense": 1}]).write({"models/m.sql": "select 1"})
    run = project.run("run", code=2)
    assert "cannot create the secret 'api'" in run.output
    assert "hunter" not in lines[1] + run.output + project.read("logs/dbt.log")


def test_without_transactions_each_statement_stays(project):
    project.profile(disable_transactions=True)
    printed(project, "adapter.execute('create table t (a int)', auto_begin=true)")
    assert project.query("show tables") == [("t",)]


def test_a_failed_query_is_tried_again(project):
    flaky = "select if(nextval('tries') = 1, 'x', '5')::int"
    project.query("create sequence tries")
    project.profile(retries={"query_attempts": 2, "retryable_exceptions": ["ConversionException"]})
    assert printed(project, scalar(flaky)) == ["5"]


def test_a_file_held_by_another_program_is_explained(project):
    project.write({"models/m.sql": "select 1"})
    with duckdb.connect(str(project.database)):
        assert "another program has the file open" in project.run("run", code=2).output


def test_the_file_is_closed_whole(project):
    project.write({"models/m.sql": "select 1 as a"}).run("run")
    assert [path.name for path in project.root.glob("test.duckdb*")] == ["test.duckdb"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"plugins": [{"module": "excel"}]}, "`plugins`"),
        ({"filesystems": [{"fs": "memory"}]}, "`filesystems`"),
        ({"remote": {"host": "127.0.0.1"}}, "`remote`"),
        ({"path": "md:shop"}, "MotherDuck"),
        ({"attach": [{"path": "md:shop"}]}, "MotherDuck"),
    ],
)
def test_what_lauter_cannot_connect_with_is_refused_only_on_connecting(project, fields, message):
    project.profile(**fields).write({"models/m.sql": "select 1"}).run("parse")
    assert message in project.run("run", code=2).output


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"database": "other"}, "holds the database 'test'"),
        ({"attach": [{"alias": "a"}]}, "`attach[0].path` is missing"),
        ({"attach": "a.duckdb"}, "`attach` must be a list"),
        ({"disable_transactions": "maybe"}, "must be true or false"),
    ],
)
def test_a_profile_is_checked_while_parsing(project, fields, message):
    assert message in project.profile(**fields).run("parse", code=2).output


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"path": "absent/test.duckdb"}, "create its folder"),
        ({"settings": {"no_such_setting": 1}}, "cannot apply the setting 'no_such_setting'"),
        ({"config_options": {"threads": "many"}}, "`config_options`"),
    ],
)
def test_what_duckdb_refuses_is_explained(project, fields, message):
    assert message in project.profile(**fields).write({"models/m.sql": "select 1"}).run("run", code=2).output


def with_source(project, source, table):
    source = {"name": "files", "tables": [{"name": "people"} | table]} | source
    return project.write(
        {
            "data/people.csv": "id\n4\n",
            "models/sources.yml": {"sources": [source]},
            "models/m.sql": "{{ config(materialized='table') }} from {{ source('files', 'people') }}",
        }
    )


@pytest.mark.parametrize(
    ("source", "table"),
    [
        ({"meta": {"external_location": "data/{name}.csv"}}, {}),
        ({"config": {"external_location": "{folder}/{identifier}.csv"}}, {"meta": {"folder": "data"}}),
        ({}, {"config": {"meta": {"external_location": "data/%(name)s.csv", "formatter": "oldstyle"}}}),
        (
            {},
            {
                "config": {
                    "external_location": "read_csv('data/${name}.csv', types={'id': 'int'})",
                    "formatter": "template",
                }
            },
        ),
    ],
)
def test_a_source_can_be_a_file(project, source, table):
    with_source(project, source, table).run("run")
    assert project.query("from m") == [(4,)]


@pytest.mark.parametrize(
    ("meta", "message"),
    [({"external_location": "{nope}.csv"}, "`external_location`"), ({"plugin": "excel"}, "plugin 'excel'")],
)
def test_a_source_that_cannot_be_read_is_explained(project, meta, message):
    run = with_source(project, {"meta": meta}, {}).run("run", code=None)
    assert run.code != 0
    assert message in run.output
