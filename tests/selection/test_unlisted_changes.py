"""`state:modified` for what `depends_on` does not list: project vars, and macros that parsing never calls."""

import hashlib
import json
import shutil

import pytest

MACROS = """
    {% macro rate() %}{{ return(var('rate')) }}{% endmacro %}
    {% macro outer() %}{{ rate() }}{% endmacro %}
    {% macro setting(name) %}{{ var(name) }}{% endmacro %}
    {% macro apply(f) %}{{ f() }}{% endmacro %}
    {% macro cents() %}100{% endmacro %}
    {% macro hands_on() %}{{ apply(cents) }}{% endmacro %}
    {% macro by_name(name) %}{{ context[name]() }}{% endmacro %}
    {% macro shadows(cents) %}{{ cents }}{% endmacro %}
    {% test below(model, most) %}select * from {{ model }} where 1 > {{ most }}{% endtest %}
    {% materialization rated, default %}{{ var('rate') }}{% endmaterialization %}
"""
VARS = {"rate": 1, "steady": 5, "indirect": "{{ var('rate') }}"}
READERS = {
    "direct": "select {{ var('rate') }}",
    "through_macros": "select {{ outer() }}",
    "late": "select {% if execute %}{{ var('rate') }}{% endif %}",
    "late_macro": "select {% if execute %}{{ outer() }}{% endif %}",
    "computed": "select {{ setting('ra' ~ 'te') }}",
    "late_computed": "select {% if execute %}{{ setting('rate') }}{% endif %}",
    "late_joined": "{% set end = 'te' %} select {% if execute %}{{ var('ra' ~ end) }}{% endif %}",
    "through_var": "select {% if execute %}{{ var('indirect') }}{% endif %}",
    "hooked": "{{ config(post_hook='select {% if execute %}{{ rate() }}{% endif %}') }} select 1",
    "materialized": "{{ config(materialized='rated') }} select 1",
    "rendered": """select {% if execute %}{{ render("{{ var('rate') }}") }}{% endif %}""",
}
BYSTANDERS = {
    "plain": "select 'rate' as rate, 1 as cents",
    "other_var": "select {{ var('steady') }}",
    "other_computed": "select {{ setting('steady') }}",
    "commented": "{# var('rate') cents #} select {{ shadows(1) }}",
}
PASSERS = {
    "passes": "select {{ apply(cents) }}",
    "passes_within": "select {{ hands_on() }}",
    "passes_qualified": "select {{ apply(test.cents) }}",
    "renames": "{% set cents = cents %} select {% if execute %}{{ apply(cents) }}{% endif %}",
    "looks_up": "select {{ by_name('cents') }}",
    "calls_late": "select {% if execute %}{{ cents() }}{% endif %}",
}


def keep_state(project, *arguments, **more):
    project.run("--quiet", "parse", *arguments, **more)
    shutil.copytree(project.root / "target", project.root / "state")


def modified(project, *arguments, selector="state:modified", **more):
    words = ["--quiet", "ls", "--state", "state", "--output", "name", "--indirect-selection", "empty"]
    return set(project.run(*words, "--select", selector, *arguments, **more).lines)


@pytest.fixture
def shop(project):
    models = {f"models/{name}.sql": code for name, code in (READERS | BYSTANDERS | PASSERS).items()}
    test = {"below": {"name": "tested", "arguments": {"most": "{{ var('rate') }}"}}}
    properties = {"models": [{"name": "plain", "data_tests": [test]}]}
    project.configure(vars=VARS).write(models | {"macros/all.sql": MACROS, "models/p.yml": properties})
    keep_state(project)
    return project


def test_a_changed_var_modifies_all_its_readers_and_no_other_node(shop):
    assert modified(shop) == set()
    shop.configure(vars=VARS | {"rate": 2})
    assert modified(shop) == modified(shop, selector="state:modified.vars") == {*READERS, "tested"}
    assert modified(shop, selector="state:modified.macros") == set()


def test_a_changed_macro_modifies_the_nodes_that_pass_it_on(shop):
    shop.write({"macros/all.sql": MACROS.replace("100", "1000")})
    assert modified(shop) == modified(shop, selector="state:modified.macros") == set(PASSERS)


def test_a_manifest_without_digests_is_compared_as_dbt_does(shop):
    manifest = shop.manifest()
    del manifest["macros"]["macro.dbt.lauter_state"]
    shop.write({"state/manifest.json": json.dumps(manifest), "macros/all.sql": MACROS.replace("100", "1000")})
    assert modified(shop.configure(vars=VARS | {"rate": 2})) == set()


@pytest.mark.parametrize(
    ("before", "after"), [({}, {"rate": 2}), ({"rate": 2}, {}), ({"rate": 1}, {"rate": "1"})]
)
def test_a_var_of_vars_yml_that_comes_goes_or_changes_its_type(project, before, after):
    project.write({"models/m.sql": "select {{ var('rate', 1) }}", "vars.yml": {"vars": before}})
    keep_state(project)
    assert modified(project.write({"vars.yml": {"vars": after}})) == {"m"}


def test_a_var_that_names_relations_modifies_them(project):
    naming = "{% macro generate_schema_name(custom, node) %}{{ var('home') }}{% endmacro %}"
    project.write({"macros/n.sql": naming, "models/m.sql": "select 1"})
    keep_state(project.configure(vars={"home": "a"}))
    assert modified(project.configure(vars={"home": "a", "other": 1})) == set()
    assert modified(project.configure(vars={"home": "b"})) == {"m"}


def test_a_var_in_a_packages_scope_modifies_only_that_package(project):
    project.configure(vars={"rate": 1}).write(
        {
            "models/own.sql": "select {{ var('rate') }}",
            "dbt_packages/tools/dbt_project.yml": {"name": "tools"},
            "dbt_packages/tools/models/theirs.sql": "select {{ var('rate') }}",
        }
    )
    keep_state(project)
    assert modified(project.configure(vars={"rate": 1, "tools": {"rate": 2}})) == {"theirs"}


def test_the_command_line_and_the_environment_change_nothing_and_stay_out_of_the_manifest(project):
    project.configure(vars={"key": "{{ env_var('KEY') }}", "salt": "written-secret"})
    project.write({"models/m.sql": "select '{{ var('key') ~ var('salt') ~ var('day') }}'"})
    keep_state(project, "--vars", "{day: given-secret}", env={"KEY": "variable-secret"})
    assert "-secret" not in project.read("target/manifest.json")
    assert modified(project, "--vars", "{day: other}", env={"KEY": "other"}) == set()


FORMS = {
    "rendered": {},
    "1.11": {"flags": {"state_modified_compare_more_unrendered_values": True}},
    "1.12": {"require-dbt-version": ">=1.12.0"},
}


@pytest.mark.parametrize("before", FORMS)
@pytest.mark.parametrize("after", FORMS)
def test_the_form_in_which_a_config_is_recorded_is_no_change(project, before, after):
    call = (
        "{{ config(materialized='table', lookback=1 + 1, pre_hook='select 1') }}{{ config(meta={'a': 1}) }}"
    )
    keep_state(project.configure(FORMS[before]).write({"models/m.sql": call + " select 1"}))
    assert modified(project.configure(FORMS[after])) == set()
    project.write({"models/m.sql": call.replace("table", "view") + " select 1"})
    assert modified(project, selector="state:modified.configs") == {"m"}


def test_a_seed_with_carriage_returns_is_no_change_against_dbt_1_12(project):
    keep_state(project.configure(FORMS["1.12"]).write({"seeds/s.csv": b"id\r\n1\r\n"}))
    manifest = project.manifest()
    assert manifest["nodes"]["seed.test.s"]["checksum"]["checksum"] == hashlib.sha256(b"id\n1").hexdigest()
    manifest["metadata"]["dbt_version"] = "1.12.0"
    assert modified(project.configure().write({"state/manifest.json": json.dumps(manifest)})) == set()
