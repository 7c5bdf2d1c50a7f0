"""`meta.lauter` takes only the settings that lauter knows."""

import pytest

MODEL = {"models/a.sql": "select 1 as id"}
PROJECT = "name: test\nprofile: test\nmodels:\n  +meta:\n    lauter:\n      {}\n"

# The files, and the place and texts that the error has.
MISTAKES = {
    "project": ({"dbt_project.yml": PROJECT.format("audti: true")}, "dbt_project.yml:6:7", "mean 'audit'"),
    "quoted": ({"dbt_project.yml": PROJECT.format("audit: 'no'")}, "dbt_project.yml:6:7", "true or false"),
    "no mapping": ({"dbt_project.yml": PROJECT.format("audit")}, "dbt_project.yml:5:5", "must be a mapping"),
    "call": (
        {"models/a.sql": "{{ config(meta={'lauter':\n {'colour': 1}}) }} select 1"},
        "models/a.sql:2:4",
        "'audit', 'day_first', 'decimal_separator', 'layers' or 'load'",
    ),
    "property": (
        {"models/p.yml": "models:\n- name: a\n  config:\n    meta:\n      lauter: {layer: []}"},
        "models/p.yml:5:16",
        "mean 'layers'",
    ),
    "replaced by a table's": (
        {
            "models/p.yml": """
                sources:
                - name: s
                  meta: {lauter: {laod: {}}}
                  tables: [{name: t, meta: {lauter: {}}}]
                """
        },
        "models/p.yml:3:19",
        "mean 'load'",
    ),
}


@pytest.mark.parametrize(("files", "place", "text"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_reported_where_it_stands(project, files, place, text):
    output = project.write(MODEL | files).run("parse", code=2).output
    assert output.count("error[invalid-config]") == 1
    assert place in output
    assert text in output


def test_known_settings_reach_the_manifest(project):
    project.write(MODEL | {"dbt_project.yml": PROJECT.format("audit: true")}).run("parse")
    assert project.manifest()["nodes"]["model.test.a"]["config"]["meta"] == {"lauter": {"audit": True}}


@pytest.mark.parametrize("inherited", [{}, {"owner": "finance"}])
def test_state_comparison_does_not_look_at_them(project, inherited):
    def modified(meta):
        project.write({"models/p.yml": {"models": [{"name": "a", "config": {"meta": meta}}]}})
        return project.run("ls --quiet --select state:modified --state before").lines

    project.configure(models={"+meta": inherited}).write(MODEL).run("parse --target-path before")
    assert modified({"lauter": {"audit": True}}) == []
    assert modified({"lauter": {"audit": True}, "owner": "sales"}) == ["test.a"]
