"""The methods that compare with the artifacts of an earlier command."""

import json
from pathlib import Path

import pytest
import yaml

CHANGES = yaml.safe_load((Path(__file__).parent / "changes.yml").read_text())
ASPECTS = ["body", "configs", "persisted_descriptions", "relation", "macros", "contract"]
SELECTORS = ["new", "modified", *(f"modified.{aspect}" for aspect in ASPECTS)]
SCHEMA = "models/schema.yml"


@pytest.fixture
def parsed(shop):
    shop.run("parse")
    shop.keep_state()
    return shop


def select(shop, criterion):
    return shop.names(f"--state state --indirect-selection empty -s {criterion}")


@pytest.mark.parametrize("name", CHANGES)
def test_change_selects_what_dbt_does(parsed, name):
    expected = dict(CHANGES[name])
    for path, *texts in expected.pop("edits"):
        if len(texts) == 2:
            parsed.replace(path, *texts)
        else:
            parsed.write({path: texts[0] if texts else None})
    selected = {selector: select(parsed, f"state:{selector}") for selector in SELECTORS}
    assert {selector: names for selector, names in selected.items() if names} == expected


def test_old_and_unmodified_are_the_rest(parsed):
    parsed.write({"models/fresh.sql": "select 1", "models/days.sql": "select current_date as date_day"})
    everything = set(parsed.names(""))
    assert everything - set(select(parsed, "state:old")) == {"fresh"}
    assert everything - set(select(parsed, "state:unmodified")) == {"fresh", "days"}


def test_another_target_is_no_change(parsed):
    assert select(parsed, "state:modified --target prod") == []


def test_own_settings_are_no_change(parsed):
    parsed.replace(SCHEMA, "pii: true", "pii: true, lauter: {}")
    parsed.replace(SCHEMA, "group: finance,", "group: finance, meta: {lauter: {}},")
    assert select(parsed, "state:modified") == []


def test_date_in_a_config_is_no_change(shop):
    shop.replace(SCHEMA, "pii: true", "since: 2024-01-02")
    shop.run("parse")
    shop.keep_state()
    assert select(shop, "state:modified") == []


def test_state_may_be_the_target_folder(shop):
    shop.run("parse")
    shop.write({"models/fresh.sql": "select 1"})
    output = shop.run("ls --state target -s state:new").output
    assert "shop.fresh" in output
    assert "--state names the target folder" in output


def test_a_large_seed_is_compared_by_content_where_the_manifest_has_its_digest(shop):
    rows = "id\n" + "1\n" * 600_000
    shop.write({"seeds/large.csv": rows + "1\n"})
    shop.run("parse")
    shop.keep_state()
    assert "large" not in shop.run("ls --state state -s state:modified").output
    shop.write({"seeds/large.csv": rows + "2\n"})
    assert shop.run("ls -q --state state -s state:modified.body --warn-error").output.split() == [
        "shop.large"
    ]

    manifest = json.loads(shop.read("state/manifest.json"))
    del manifest["macros"]["macro.dbt.lauter_state"]
    shop.write({"state/manifest.json": json.dumps(manifest)})
    output = shop.run("ls --state state -s state:modified").output
    assert "'large' is too large to compare" in output and "shop.large" not in output


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("      - {name: cents, data_type: bigint}\n", "", "the column 'cents' was removed"),
        ("data_type: bigint", "data_type: text", "'cents' changed from bigint to text"),
        ("constraints: [{type: not_null}]", "constraints: []", "'id' lost its not_null constraint"),
        ("customers\n    config:\n      contract: {enforced: true}", "customers", "no longer enforced"),
        (
            "- name: customers\n    config:",
            "- name: customers\n    config:\n      materialized: view",
            "cannot keep",
        ),
    ],
)
def test_broken_contract_warns(parsed, old, new, words):
    parsed.replace(SCHEMA, old, new)
    assert words in parsed.run("ls --state state -s state:modified").output
    assert words not in parsed.run("ls --state state -s state:modified.body").output


def test_broken_contract_of_a_version_is_an_error(parsed):
    parsed.replace(SCHEMA, "      - v: 3\n", "")
    parsed.write({"models/marts/people_v3.sql": None})
    output = parsed.run("ls --state state -s state:modified", code=2).output
    assert "model.shop.people.v3: the model was deleted" in output


def test_result(shop):
    shop.run("build -s +stg_customers stg_visits --indirect-selection cautious --exclude twice", code=1)
    shop.keep_state()
    assert select(shop, "result:error") == ["stg_visits"]
    assert select(shop, "result:success") == ["stg_customers", "raw_customers"]
    assert select(shop, "result:pass") == ["not_null_stg_customers_id", "unique_stg_customers_id"]


def test_source_status(shop):
    shop.load_visits("2024-01-01 00:00:00")
    shop.run("source freshness")
    shop.keep_state()
    assert "source freshness" in shop.run("ls --state state -s source_status:fresher", code=2).output
    shop.run("source freshness")
    assert select(shop, "source_status:fresher+") == []
    shop.load_visits("2024-01-01 00:00:01")
    shop.run("source freshness")
    assert select(shop, "source_status:fresher+ --resource-type model") == ["stg_visits"]
