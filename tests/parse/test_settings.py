"""dbt_project.yml, profiles.yml, vars.yml and installed packages."""

import pytest

SHOW_TARGET = "{{ config(meta={'name': target.name, 'threads': target.threads, 'schema': target.schema}) }}"


def meta(project, *arguments, **options):
    project.run("parse", *arguments, **options)
    return project.manifest()["nodes"]["model.test.m"]["meta"]


def test_only_the_chosen_target_is_rendered(project):
    project.profile(targets={"prod": {"schema": "{{ env_var('PROD_SCHEMA') }}"}}).write(
        {"models/m.sql": SHOW_TARGET}
    )
    assert meta(project) == {"name": "dev", "threads": 2, "schema": "main"}
    chosen = meta(project, "--target", "prod", "--threads", "3", env={"PROD_SCHEMA": "live"})
    assert chosen == {"name": "prod", "threads": 3, "schema": "live"}
    assert "PROD_SCHEMA" in project.run("parse --target prod", code=2).output


def test_profiles_are_sought_here_then_at_home_then_in_the_project(project, tmp_path_factory):
    project.write({"models/m.sql": SHOW_TARGET})
    here, home, named = (tmp_path_factory.mktemp(name) for name in ("here", "home", "named"))

    def schema(*arguments):
        options = {"cwd": here, "env": {"HOME": str(home)}}
        return meta(project, "--project-dir", project.root, *arguments, **options)["schema"]

    def add_profile(folder, name):
        folder.mkdir(exist_ok=True)
        output = f"{{type: duckdb, schema: {name}}}"
        (folder / "profiles.yml").write_text(f"test: {{target: t, outputs: {{t: {output}}}}}")

    assert schema() == "main"
    for folder, name in [(home / ".dbt", "home"), (here, "here")]:
        add_profile(folder, name)
        assert schema() == name
    add_profile(named, "named")
    assert schema("--profiles-dir", named) == "named"


def test_the_project_is_found_from_a_subfolder(project):
    project.write({"models/deep/m.sql": SHOW_TARGET})
    assert meta(project, cwd=project.root / "models/deep")["name"] == "dev"


@pytest.mark.parametrize("rest", ["hunter2, type: [", "*hunter2", "!hunter2 "])
def test_a_broken_profile_does_not_show_its_line(project, rest):
    project.write({"profiles.yml": "test:\n  outputs: {dev: {password: " + rest + "}}\n"})
    output = project.run("parse", code=2).output
    assert "profiles.yml:2" in output
    assert "hunter2" not in output


def test_a_mistyped_target_gets_a_suggestion(project):
    assert "did you mean 'dev'?" in project.run("parse --target devv", code=2).output


def test_vars_yml_reaches_the_project_file_and_yields_to_the_command_line(project):
    project.configure(models={"+meta": {"early": "{{ var('size') }}"}})
    project.write(
        {"vars.yml": {"vars": {"size": 1}}, "models/m.sql": "{{ config(meta={'late': var('size')}) }}"}
    )
    assert meta(project) == {"early": 1, "late": 1}
    assert meta(project, "--vars", "{size: 2}") == {"early": 2, "late": 2}
    project.configure(vars={"other": 1})
    assert "both vars.yml and dbt_project.yml" in project.run("parse", code=2).output


def test_flags_of_the_project_cannot_choose_what_runs(project):
    project.profile(targets={"prod": {}}).configure(flags={"target": "prod"}).write(
        {"models/m.sql": SHOW_TARGET}
    )
    assert meta(project)["name"] == "dev"


@pytest.mark.parametrize(
    ("bounds", "code"),
    [
        (">=1.0.0,<2.0.0", 0),
        ([">=1.12.0"], 0),
        ("=1.11.2", 0),
        (">1.12.6,<1.13.0", 0),
        (">=2.3.0", 0),
        ("2.0.0-beta.2", 0),
        ("<1.5.0", 2),
        (">=3.0.0", 2),
        ("soon", 2),
    ],
)
def test_require_dbt_version(project, bounds, code):
    project.configure({"require-dbt-version": bounds})
    project.run("parse", code=code)
    project.run("parse --no-version-check")


def test_listed_packages_must_be_installed(project):
    project.write({"packages.yml": {"packages": [{"local": "../tools"}]}})
    assert "run `lauter deps`" in project.run("parse", code=2).output


def test_a_packages_error_names_its_file_from_the_root(project):
    project.write(
        {"dbt_packages/tools/dbt_project.yml": "name: tools", "dbt_packages/tools/models/m.sql": "{{ a b }}"}
    )
    assert "dbt_packages/tools/models/m.sql:1:" in project.run("parse", code=2).output


def test_semantic_sections_have_a_hyphen_in_their_name(project):
    project.configure(
        {"semantic-models": {"+enabled": False}, "saved-queries": {"+cache": {"enabled": True}}}
    )
    project.write(
        {
            "models/m.sql": "select 1 as id",
            "models/schema.yml": {
                "semantic_models": [{"name": "facts", "model": "ref('m')"}],
                "saved_queries": [{"name": "q", "query_params": {"metrics": []}}],
            },
        }
    )
    project.run("parse")
    manifest = project.manifest()
    assert list(manifest["disabled"]) == ["semantic_model.test.facts"]
    query = manifest["saved_queries"]["saved_query.test.q"]
    assert (query["config"]["cache"], query["unrendered_config"]) == ({"enabled": True}, {})


def test_a_secret_stays_one_after_a_filter(project):
    project.profile(settings={"TimeZone": "{{ env_var('DBT_ENV_SECRET_ZONE') | upper }}"})
    project.write({"models/m.sql": "select 1"})
    output = project.run("run", code=None, env={"DBT_ENV_SECRET_ZONE": "hunter2"}).output
    assert "*****" in output
    assert "HUNTER2" not in output + project.read("logs/dbt.log")


@pytest.mark.parametrize(
    ("settings", "code"),
    [({"version": "1.0"}, 0), ({"version": 2}, 0), ({"version": "new"}, 2), ({"dbt-cloud": "yes"}, 2)],
)
def test_settings_that_nothing_reads_are_still_checked(project, settings, code):
    project.configure(settings).run("parse", code=code)


def test_an_exposure_keeps_the_labels_of_the_project(project):
    own = {"tags": ["own"], "meta": {"a": 2}}
    exposure = {"name": "e", "type": "ml", "owner": {"name": "Ann"}, "config": own}
    project.configure(exposures={"tags": ["all"], "meta": {"a": 1, "b": 1}})
    project.write({"models/e.yml": {"exposures": [exposure]}}).run("parse")
    written = project.manifest()["exposures"]["exposure.test.e"]
    assert (written["tags"], written["meta"]) == (["all", "own"], {"a": 2, "b": 1})


def test_a_column_cannot_set_its_doc_blocks(project):
    models = [{"name": "a", "columns": [{"name": "id", "doc_blocks": 2}]}]
    project.write({"models/a.sql": "select 1 as id", "models/p.yml": {"models": models}}).run("parse")
    assert project.manifest()["nodes"]["model.test.a"]["columns"]["id"]["doc_blocks"] == []


def test_anchors_under_data_tests_get_only_a_warning(project):
    project.write({"models/p.yml": "data_tests: &checks\n  - not_null: {where: id > 0}\n"})
    assert "warning[nameless-test]" in project.run("parse --warn-error").output
