"""What dbt 1.12 and 2 add to a project: it works, or an error names what lauter lacks."""

import pytest

SIGNATURE = {"arguments": [{"name": "x", "data_type": "int"}], "returns": {"data_type": "int"}}
VERSIONED = {"models/m_v1.sql": "select 1 as id", "models/m_v2.sql": "select 2 as id"}


def versions(**config):
    return {
        "models/schema.yml": {"models": [{"name": "m", "config": config, "versions": [{"v": 1}, {"v": 2}]}]}
    }


def test_keys_and_flags_of_newer_releases_are_accepted(project):
    paths = {key: ["none"] for key in ("osi-paths", "check-paths", "skill-paths")}
    project.configure(
        paths,
        checks={"+severity": "warn"},
        info_schema={"version": 1},
        sync={"schema_refresh_interval": "1h"},
    )
    project.write({"models/m.sql": "{{ config(static_analysis='off') }} select 1 as id"})
    project.run("build --static-analysis strict --skip-checks --no-manage-state --compute remote")
    assert project.statuses() == {"m": "success"}


@pytest.mark.parametrize("command", ["build", "run", "compile", "parse"])
def test_write_catalog(project, command):
    project.write({"models/m.sql": "select 1 as id"}).run("run")
    project.run(f"{command} --write-catalog")
    assert list(project.artifact("catalog.json")["nodes"]["model.test.m"]["columns"]) == ["id"]


@pytest.mark.parametrize(
    "flag", ["--generate-info-schema", "--write-index", "--compute inline", "--with-sample s.yml"]
)
def test_a_flag_that_lauter_would_not_carry_out_is_refused(project, flag):
    assert f"{flag.split()[0]} is not supported" in project.run(f"build {flag}", code=2).output


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({"require-dbt-version": ">=1.11.0"}, "success"),
        ({"require-dbt-version": ">=1.12.0"}, "skipped"),
        ({"require-dbt-version": [">=2.0.0", "<3.0.0"]}, "skipped"),
        (
            {"require-dbt-version": ">=1.12.0", "flags": {"skip_nodes_if_on_run_start_fails": False}},
            "success",
        ),
    ],
)
def test_a_project_that_requires_1_12_gets_its_defaults(project, settings, status):
    project.configure(settings | {"on-run-start": "select nothing"}).write({"models/m.sql": "select 1"})
    project.run("run", code=1)
    assert project.statuses()["m"] == status


def test_a_written_config_has_the_form_of_1_12(project):
    call = "{{ config(materialized='table', own=[var( \"x\",1 ) ~ target.name, 1 < 2]) }}"
    project.configure({"require-dbt-version": ">=1.12.0"}).write({"models/m.sql": call}).run("parse")
    unrendered = project.manifest()["nodes"]["model.test.m"]["unrendered_config"]
    assert unrendered == {"materialized": "table", "own": "[var('x', 1) ~ target.name, 1 < 2]"}


@pytest.mark.parametrize(
    ("settings", "check"),
    [({}, "select name from {{ info_schema('models') }}"), ({"check-paths": ["checks"]}, "select 1")],
)
def test_checks_stop_a_build_unless_they_are_skipped(project, settings, check):
    project.configure(settings).write({"models/m.sql": "select 1", "checks/named.sql": check})
    output = project.run("build", code=2).output
    assert "checks/named.sql" in output
    assert "--skip-checks" in output
    for command in ("build --skip-checks", "run", "ls", "validate"):
        project.run(command)


def test_a_folder_that_is_only_called_checks_stops_nothing(project):
    project.write({"models/m.sql": "select 1", "checks/by_hand.sql": "select 1"}).run("build")
    assert project.statuses() == {"m": "success"}


def test_osi_documents_are_refused(project):
    project.configure({"require-dbt-version": ">=1.12.0"}).write({"osi/sales.json": '{"semantic_model": []}'})
    assert "osi/sales.json" in project.run("parse", code=2).output
    project.configure({"require-dbt-version": ">=1.12.0", "osi-paths": []}).run("parse")


def test_a_function_with_overloads_fails_and_its_readers_are_skipped(project):
    function = {"name": "twice", **SIGNATURE, "overloads": [{"defined_in": "twice_text"}]}
    project.write(
        {
            "functions/twice.sql": "select x * 2",
            "functions/twice_text.sql": "select x || x",
            "functions/schema.yml": {"functions": [function]},
            "models/m.sql": "select {{ function('twice') }}(4)",
        }
    )
    assert "does not build the `overloads` of 'twice'" in project.run("build", code=1).output
    assert project.statuses() == {"twice": "error", "m": "skipped"}


def test_a_javascript_function_fails_alone(project):
    project.write(
        {
            "functions/twice.js": "return x * 2;",
            "functions/schema.yml": {"functions": [{"name": "twice", **SIGNATURE}]},
            "models/m.sql": "select 1 as id",
        }
    )
    assert "does not support JavaScript functions" in project.run("build", code=1).output
    assert project.statuses() == {"twice": "error", "m": "success"}


@pytest.mark.parametrize("command", ["run", "build --audit"])
@pytest.mark.parametrize(
    ("settings", "config", "view"),
    [
        ({"flags": {"latest_version_pointer_enabled_by_default": True}}, {}, "m"),
        ({"require-dbt-version": ">=2.0.0"}, {}, "m"),
        ({"models": {"+latest_version_pointer": True}}, {"latest_version_pointer": {"alias": "now"}}, "now"),
        ({"require-dbt-version": ">=2.0.0"}, {"latest_version_pointer": {"enabled": False}}, None),
        ({}, {}, None),
    ],
)
def test_the_latest_version_gets_a_view(project, command, settings, config, view):
    project.configure(settings).write(VERSIONED | versions(materialized="table", **config)).run(command)
    views = project.query("select table_name from information_schema.tables where table_type = 'VIEW'")
    assert views == ([(view,)] if view else [])
    assert not view or project.query(f"from {view}") == [(2,)]


def test_that_view_never_replaces_another_model(project):
    project.write(VERSIONED | versions(latest_version_pointer={"enabled": True, "alias": "other"}))
    project.write({"models/other.sql": "select 9 as id"})
    assert "would replace 'other'" in project.run("run", code=1).output
    assert project.query("from other") == [(9,)]


def test_jinja_suffixes_serve_for_macros_docs_and_tests(project):
    project.configure(flags={"allow_jinja_file_extensions": True})
    project.write(
        {
            "macros/one.sql.jinja2": "{% macro one() %}1{% endmacro %}",
            "models/m.sql.j2": "select {{ one() }} as id",
            "models/docs.md.jinja": "{% docs m %}One row.{% enddocs %}",
            "models/schema.yml": {"models": [{"name": "m", "description": "{{ doc('m') }}"}]},
            "tests/only_one.sql.j2": "from {{ ref('m') }} where id != 1",
        }
    )
    project.run("build")
    assert project.statuses() == {"m": "success", "only_one": "pass"}
    assert project.manifest()["nodes"]["model.test.m"]["description"] == "One row."


def test_a_tests_header_runs_under_its_flag(project):
    project.configure(flags={"require_sql_header_in_test_configs": True})
    header = "{{ config(sql_header='create temp macro most() as 5;') }}"
    project.write({"tests/small.sql": header + " select 1 where 1 > most()"}).run("test")
    assert project.statuses() == {"small": "pass"}


def test_a_projects_own_ref_keywords_hold_in_tests(project):
    unit_test = {
        "name": "u",
        "model": "reader",
        "given": [{"input": "ref('m', revision=1)", "rows": [{"id": 7}]}],
        "expect": {"rows": [{"id": 7}]},
    }
    related = {"name": "r", "arguments": {"to": "ref('m', revision=1)", "field": "id"}}
    reader = {"name": "reader", "columns": [{"name": "id", "data_tests": [{"relationships": related}]}]}
    project.configure(flags={"support_custom_ref_kwargs": True}).write(VERSIONED | versions())
    project.write(
        {
            "macros/ref.sql": "{% macro ref(name, revision=none) %}"
            "{{ return(builtins.ref(name, v=revision)) }}{% endmacro %}",
            "models/reader.sql": "select id from {{ ref('m', revision=1) }}",
            "models/reader.yml": {"models": [reader], "unit_tests": [unit_test]},
        }
    ).run("build")
    assert (project.statuses()["r"], project.statuses()["reader.u"]) == ("pass", "pass")


def test_a_model_in_a_catalog_of_catalogs_yml_is_refused(project):
    project.configure(flags={"use_catalogs_v2": True})
    project.write({"models/m.sql": "{{ config(catalog_name='lake') }} select 1", "models/n.sql": "select 1"})
    assert "`catalog_name`" in project.run("run", code=1).output
    assert project.statuses() == {"m": "error", "n": "success"}


def test_flags_that_change_the_manifest(project):
    project.configure(
        flags={"require_corrected_analysis_fqns": True, "maximum_seed_size_mib": 2},
        analyses={"+tags": ["own"]},
    )
    project.write({"analyses/a.sql": "select 1", "seeds/large.csv": "id\n" + "1\n" * 600_000}).run("parse")
    nodes = project.manifest()["nodes"]
    assert nodes["analysis.test.a"]["fqn"] == ["test", "a"]
    assert nodes["analysis.test.a"]["tags"] == ["own"]
    assert nodes["seed.test.large"]["checksum"]["name"] == "sha256"
