"""Projects for warehouses that lauter cannot connect to."""

import pytest

SECRET = "hunter2-hunter2"
OUTPUTS = {
    "bigquery": {"method": "oauth-secrets", "project": "acme", "dataset": "dev", "refresh_token": SECRET},
    "databricks": {
        "host": "127.0.0.1",
        "http_path": "/sql",
        "catalog": "acme",
        "schema": "dev",
        "token": SECRET,
    },
    "redshift": {
        "host": "127.0.0.1",
        "port": 1,
        "user": "u",
        "dbname": "acme",
        "schema": "dev",
        "password": SECRET,
    },
}


def use(project, engine):
    output = {"type": engine} | OUTPUTS[engine]
    return project.write({"profiles.yml": {"test": {"target": "dev", "outputs": {"dev": output}}}})


@pytest.fixture(params=OUTPUTS)
def engine(request, project):
    use(project, request.param).write(
        {
            "packages.yml": {"packages": [{"local": "tools"}]},
            "tools/dbt_project.yml": {"name": "tools"},
            "tools/macros/flavour.sql": """
                {% macro flavour() %}{{ return(adapter.dispatch('flavour', 'tools')()) }}{% endmacro %}
                {% macro default__flavour() %}{{ return('plain') }}{% endmacro %}
                {% macro bigquery__flavour() %}{{ return('bigquery') }}{% endmacro %}
                {% macro spark__flavour() %}{{ return('databricks') }}{% endmacro %}
                {% macro postgres__flavour() %}{{ return('redshift') }}{% endmacro %}""",
            "models/orders.sql": """
                {{ config(materialized='incremental', tags=[tools.flavour()]) }}
                {% set columns = adapter.get_columns_in_relation(this) %}
                select {{ dbt.current_timestamp() }} as day {{ 'where true' if is_incremental() }}""",
            "models/orders.yml": {"models": [{"name": "orders", "description": "One row for each sale"}]},
        }
    )
    project.run("deps")
    return request.param


def test_parse_and_ls_work_with_the_engines_names_and_dispatch(project, engine):
    project.run("parse")
    quote = '"' if engine == "redshift" else "`"
    assert project.manifest()["metadata"]["adapter_type"] == engine
    assert project.manifest()["nodes"]["model.test.orders"][
        "relation_name"
    ] == "'acme'.'dev'.'orders'".replace("'", quote)
    assert project.run(f"--quiet ls --select tag:{engine}").lines == ["test.orders"]


def test_the_docs_site_is_written_without_a_catalog(project, engine):
    assert f"cannot connect to {engine}" in project.run("docs generate --static").output
    assert "One row for each sale" in project.read("target/static_index.html")
    assert project.artifact("catalog.json")["nodes"] == {}
    assert "model.test.orders" in project.manifest()["nodes"]
    written = [
        path for folder in ("target", "logs") for path in (project.root / folder).rglob("*") if path.is_file()
    ]
    assert [path for path in written if SECRET.encode() in path.read_bytes()] == []


def test_commands_that_would_connect_are_refused_by_name(project, engine):
    for command in ["build", "run", "test", "seed", "compile", "show -s orders", "source freshness", "debug"]:
        refused = project.run(command, code=1 if command == "debug" else 2)
        assert f"cannot connect to a warehouse of type '{engine}'" in refused.output


def test_an_engines_own_words_for_database_and_schema_hold_in_configs_and_sources(project):
    use(project, "bigquery").configure(models={"+project": "other"}, quoting={"project": False})
    source = {
        "name": "raw",
        "project": "landing",
        "dataset": "tills",
        "quoting": {"dataset": False},
        "tables": [{"name": "sales"}],
    }
    project.write(
        {
            "models/a.sql": "{{ config(dataset='marts', tags=[target.dataset]) }} select 1",
            "models/raw.yml": {"sources": [source]},
        }
    )
    project.run("parse")
    model = project.manifest()["nodes"]["model.test.a"]
    assert model["unrendered_config"] == {"database": "other", "schema": "marts", "tags": ["dev"]}
    assert (model["relation_name"], model["tags"]) == ("other.`dev_marts`.`a`", ["dev"])
    assert project.manifest()["sources"]["source.test.raw.sales"]["relation_name"] == "landing.tills.`sales`"


ANY_OUTPUTS = {
    '"lake"."dev"."orders"': {
        "type": "athena",
        "catalog": "lake",
        "schema": "dev",
        "aws_secret_access_key": SECRET,
    },
    "`dev`.`orders`": {"type": "clickhouse", "schema": "dev", "password": SECRET},
    "dev.orders": {"type": "spark", "schema": "dev", "token": SECRET},
    '"db"."dev"."orders"': {"type": "unheard_of", "dbname": "db", "schema": "dev", "dsn": SECRET},
    '"cloud"."main"."orders"': {"type": "duckdb", "path": f"md:cloud?motherduck_token={SECRET}"},
}


@pytest.mark.parametrize("relation", ANY_OUTPUTS)
def test_a_profile_of_any_type_serves_to_read_the_project(project, relation):
    project.write(
        {
            "profiles.yml": {"test": {"target": "dev", "outputs": {"dev": ANY_OUTPUTS[relation]}}},
            "seeds/sales.csv": "id,cents\n1,5\n",
            "models/orders.sql": "{{ config(meta={'target': target}) }} select * from {{ ref('sales') }}",
            "models/totals.sql": "select sum({{ adapter.quote('cents') }}) as total from {{ ref('orders') }}",
        }
    )
    project.run("deps")
    project.run("parse")
    assert project.manifest()["nodes"]["model.test.orders"]["relation_name"] == relation
    assert SECRET not in project.read("target/manifest.json")
    assert project.run("--quiet ls --select orders+").lines == ["test.orders", "test.totals"]
    traced = project.run("lineage totals.total").stdout
    assert "sales.cents" in traced
    assert "unresolved" not in traced
    assert "connect to" in project.run("build", code=2).output


def test_a_mistyped_type_is_pointed_out(project):
    project.profile(type="postgress").write({"models/m.sql": "select 1"})
    assert "did you mean 'postgres'?" in project.run("run", code=2).output


def test_an_unknown_adapters_own_methods_do_not_stop_parsing(project):
    project.profile(type="unheard_of").write(
        {
            "macros/m.sql": "{% macro cluster() %}{{ adapter.get_cluster_name() }}{% endmacro %}",
            "models/m.sql": "select '{{ cluster() }}'",
        }
    )
    assert project.run("--quiet ls").lines == ["test.m"]
