"""The manifest equals dbt's, field by field."""

import hashlib
import json

import jinja2
import pytest

from harness.manifest_cases import CASES, read_files, summarize

NAMES = sorted(path.stem for path in CASES.glob("*.txt"))


@pytest.mark.parametrize("name", NAMES)
def test_manifest_equals_dbts(project, name):
    project.write(read_files(name)).run("parse")
    expected = json.loads((CASES / f"{name}.json").read_text(encoding="utf-8"))
    actual = summarize(project.manifest())
    assert sorted(actual) == sorted(expected)
    for unique_id, fields in expected.items():
        assert actual[unique_id] == fields, unique_id


def test_nodes_come_in_the_same_order_every_time(project):
    project.write({f"models/m{n}.sql": "select 1 as id" for n in range(60)})
    tested = [{"name": f"m{n}", "columns": [{"name": "id", "data_tests": ["unique"]}]} for n in range(60)]
    project.write({"models/schema.yml": {"models": tested}})
    orders = []
    for _ in range(3):
        project.run("parse")
        orders.append(list(project.manifest()["nodes"]))
    assert len(orders[0]) == 120
    assert orders[0] == orders[1] == orders[2]


def test_a_large_seed_is_known_by_its_path(project):
    project.write({"seeds/big.csv": "id\n" + "1234567\n" * 140_000}).run("parse")
    assert project.manifest()["nodes"]["seed.test.big"]["checksum"] == {
        "name": "path",
        "checksum": "seeds/big.csv",
    }


@pytest.mark.parametrize(("allowed", "names"), [(True, ["a", "b"]), (False, [])])
def test_jinja_suffixes_need_their_flag(project, allowed, names):
    project.configure(flags={"allow_jinja_file_extensions": allowed})
    project.write({"models/a.sql.j2": "select 1", "models/b.sql.jinja": "select 2", "models/c.txt.j2": "x"})
    project.run("parse")
    assert [node["name"] for node in project.manifest()["nodes"].values()] == names


@pytest.mark.parametrize(
    ("rules", "kept"),
    [
        ("b.sql", ["a", "c"]),
        ("/b.sql", ["a", "b", "c"]),
        ("one/", ["a"]),
        ("models/*.sql", ["b", "c"]),
        ("models/**/c.sql", ["a", "b"]),
        ("models/one/**\n!c.sql", ["a", "c"]),
        ("# a.sql\r\n[bc].sql\r\n", ["a"]),
    ],
)
def test_dbtignore_follows_gitignore(project, rules, kept):
    files = {f"models/{path}.sql": "select 1" for path in ["a", "one/b", "one/two/c"]}
    project.write(files | {".dbtignore": rules.encode()}).run("parse")
    assert sorted(node["name"] for node in project.manifest()["nodes"].values()) == kept


def test_a_tests_argument_may_call_a_macro_that_needs_the_warehouse(project):
    test = {"accepted_values": {"arguments": {"values": ["{{ highest() }}"]}}}
    project.write(
        {
            "macros/m.sql": "{% macro highest() %}{{ run_query('select 7').rows[0][0] }}{% endmacro %}",
            "models/a.sql": "select 7 as id",
            "models/p.yml": {"models": [{"name": "a", "columns": [{"name": "id", "data_tests": [test]}]}]},
        }
    ).run("build")
    assert list(project.statuses().values()) == ["success", "pass"]


def test_unrendered_values_do_not_change_with_the_target(project):
    project.configure(flags={"state_modified_compare_more_unrendered_values": True})
    patch = {"name": "a", "config": {"from_yaml": "{{ target.name }}"}}
    project.write(
        {"models/a.sql": "{{ config(fixed=1, computed=target.name) }}", "models/p.yml": {"models": [patch]}}
    )
    project.run("parse")
    unrendered = project.manifest()["nodes"]["model.test.a"]["unrendered_config"]
    assert unrendered == {
        "from_yaml": "{{ target.name }}",
        "fixed": "Keyword(key='fixed', value=Const(value=1))",
        "computed": "Keyword(key='computed', value=Getattr(node=Name(name='target', ctx='load'), "
        "attr='name', ctx='load'))",
    }


@pytest.mark.parametrize(
    "expression",
    [
        "[1, -2.5, none, (1,), true, {'k': 'a' 'b'}]",
        "target.name[1:] ~ target['name'] | replace('a', 'b') | upper",
        "1 + 2 * 3 if 1 < 2 <= 3 or 1 not in [1] and not false and 2 is not none else +1",
        "dict(a=1, **{'b': 2})",
    ],
)
def test_a_written_config_is_jinjas_own_syntax_tree(project, expression):
    code = f"{{{{ config(own={expression}) }}}}"
    project.configure(flags={"state_modified_compare_more_unrendered_values": True})
    project.write({"models/a.sql": code}).run("parse")
    keyword = jinja2.Environment().parse(code).find(jinja2.nodes.Keyword)
    assert project.manifest()["nodes"]["model.test.a"]["unrendered_config"] == {"own": str(keyword)}


def test_the_projects_quoting_reaches_a_sources_relation_name_but_not_its_sql(project):
    source = {"name": "raw", "quoting": {"schema": True}, "tables": [{"name": "sales"}]}
    project.configure(quoting={"schema": False, "identifier": False})
    project.write({"models/p.yml": {"sources": [source]}})
    assert '"test"."raw"."sales"' in project.run("compile", "--inline", "{{ source('raw', 'sales') }}").output
    assert project.manifest()["sources"]["source.test.raw.sales"]["relation_name"] == '"test"."raw".sales'


def test_doc_blocks_lists_only_calls_that_have_a_tag_to_themselves(project):
    project.write(
        {
            "models/a.sql": "select 1",
            "models/d.md": "{% docs one %}One{% enddocs %}{% docs two %}Two{% enddocs %}",
            "models/p.yml": {
                "models": [{"name": "a", "description": "{{ doc('one') | upper }} {{doc('test', 'two')}}"}]
            },
        }
    ).run("parse")
    model = project.manifest()["nodes"]["model.test.a"]
    assert (model["description"], model["doc_blocks"]) == ("ONE Two", ["doc.test.two"])


@pytest.mark.parametrize(("own_name", "fail_calc"), [("other", "sum(n)"), ("even", "count(*)")])
def test_a_packages_test_that_is_shadowed_sets_no_config(project, own_name, fail_calc):
    project.write(
        {
            "dbt_packages/tools/dbt_project.yml": {"name": "tools"},
            "dbt_packages/tools/macros/even.sql": "{% test even(model) %}"
            "{{ config(fail_calc='sum(n)') }}{% endtest %}",
            "macros/own.sql": f"{{% test {own_name}(model) %}}select 1{{% endtest %}}",
            "models/a.sql": "select 1",
            "models/p.yml": {
                "models": [{"name": "a", "data_tests": [{"tools.even": {"config": {"limit": 3}}}]}]
            },
        }
    ).run("parse")
    (test,) = (node for node in project.manifest()["nodes"].values() if node["resource_type"] == "test")
    assert (test["config"]["fail_calc"], test["config"]["limit"]) == (fail_calc, 3)
    assert test["depends_on"]["nodes"] == ["model.test.a"]


def test_an_inline_query_may_read_a_private_model_and_reports_its_own_faults(project):
    project.write({"models/orders.sql": "{{ config(access='private') }} select 1"})
    assert '"main"."orders"' in project.run("compile", "--inline", "select * from {{ ref('orders') }}").output
    output = project.run("compile", "--inline", "select * from {{ ref('order') }}", code=2).output
    assert "--inline:1:22" in output
    assert "did you mean 'orders'?" in output


def test_a_byte_order_mark_is_recorded_as_in_dbt_but_not_compiled(project):
    project.write({"models/m.sql": "\ufeff\nselect 1 as id\n".encode()}).run("compile")
    node = project.manifest()["nodes"]["model.test.m"]
    assert node["raw_code"] == "\ufeff\nselect 1 as id"
    assert node["checksum"]["checksum"] == hashlib.sha256(node["raw_code"].encode()).hexdigest()
    assert node["compiled_code"] == "select 1 as id"


def test_graph_has_the_arguments_of_config_calls(project):
    project.configure(models={"+tags": ["from_project"]})
    project.write(
        {
            "models/a.sql": "{{ config(tags=['x'], post_hook='select 1') }}{{ config(tags='y') }} select 1",
            "models/b.sql": "{{ graph.nodes['model.test.a'].config_call_dict | tojson if execute }}",
        }
    )
    project.run("compile")
    calls = json.loads(project.manifest()["nodes"]["model.test.b"]["compiled_code"])
    assert calls == {"tags": ["x", "y"], "post-hook": "select 1"}


def test_a_packaged_test_sees_its_helpers_by_bare_name_while_parsing(project):
    project.write(
        {
            "packages.yml": {"packages": [{"local": "kit"}]},
            "kit/dbt_project.yml": {"name": "kit"},
            "kit/macros/all.sql": """
                {% test checked(model) %}{{ kit.stand_in() if not execute }}{% endtest %}
                {% macro stand_in() %}{{ helper() }}{% endmacro %}
                {% macro helper() %}{{ ref('other') }}{% endmacro %}
            """,
            "models/m.sql": "select 1",
            "models/other.sql": "select 1",
            "models/schema.yml": {"models": [{"name": "m", "data_tests": ["kit.checked"]}]},
        }
    )
    project.run("deps")
    project.run("parse")
    (test,) = (node for node in project.manifest()["nodes"].values() if node["resource_type"] == "test")
    assert [ref["name"] for ref in test["refs"]] == ["m", "other"]


def test_backslashes_escape_in_a_config_that_is_a_dict(project):
    project.write({"models/a.sql": r"""{{ config({"pre_hook": "select \"x\""}) }} select 1"""}).run("parse")
    assert project.manifest()["nodes"]["model.test.a"]["config"]["pre-hook"][0]["sql"] == 'select "x"'


def test_backslashes_stay_in_models_that_dbt_parses_without_jinja(project):
    cases = {
        "plain": (r"{{ config(note='a\tb') }} select {'k': 1}", r"a\tb"),
        "quote": (r"{# {{ x }} #}{{ config(note='it\'s', on=True) }} from {{ ref('plain') }}", r"it\'s"),
        "nested": (r"""{{ config(note=[{'k': "\n"}]) }}""", [{"k": r"\n"}]),
        "number": (r"{{ config(note='a\tb', n=1) }}", "a\tb"),
        "lower_case": (r"{{ config(note='a\tb', on=true) }}", "a\tb"),
        "hook": (r"{{ config(note='a\tb', post_hook='select 1') }}", "a\tb"),
        "statement": (r"{{ config(note='a\tb') }}{% set x = 1 %}", "a\tb"),
        "other_name": (r"{{ config(note='a\tb') }}{{ this }}", "a\tb"),
        "trimmed": (r"{{- config(note='a\tb') }}", "a\tb"),
        "last": (r"{{ config(note='a\\') }}", "a\\"),
    }
    project.write({f"models/{name}.sql": code for name, (code, _) in cases.items()}).run("parse")
    notes = {node["name"]: node["config"]["note"] for node in project.manifest()["nodes"].values()}
    assert notes == {name: note for name, (_, note) in cases.items()}
    project.run("parse --no-static-parser")
    assert project.manifest()["nodes"]["model.test.plain"]["config"]["note"] == "a\tb"
