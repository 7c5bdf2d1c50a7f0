"""What templates and `clean` cannot reach, and where secrets do not go."""

import json
import re

import pytest

ESCAPES = [
    "{% include 'FILE' %}",
    "{% import 'FILE' as other %}",
    "{{ open('FILE').read() }}",
    "{{ modules.os.popen('cat FILE').read() }}",
    "{{ ''.__class__.__mro__[1].__subclasses__() }}",
    "{{ lipsum.__globals__['os'].popen('cat FILE').read() }}",
    "{{ modules.pytz.timezone('../../..FILE') }}",
    "{{ load_agate_table() }}",
    "{{ submit_python_job(model, 'print(open(\"FILE\").read())') }}",
    "{% do run_query('create table main.t (v text)') %}{{ adapter.copy_from_file('main.t', 'FILE') }}",
    "{{ adapter.copy_to_file('select 1', 'FILE') }}",
]


def test_a_template_reads_no_file_and_starts_no_process(anywhere):
    private = anywhere.write({"../private.txt": "private words"}).root.parent / "private.txt"
    for template in ESCAPES:
        anywhere.write(
            {"models/m.sql": "{% if execute %}" + template.replace("FILE", str(private)) + "{% endif %}"}
        )
        assert "private words" not in anywhere.run("compile", code=2).output, template
    assert private.read_text() == "private words"


@pytest.mark.parametrize(
    "target", ["../outside", "{outside}", "link", "link/kept.txt", "target/../../outside", ".."]
)
def test_clean_stays_inside_the_project(project, target):
    outside = project.write({"../outside/kept.txt": "kept", "target/old": ""}).root.parent / "outside"
    (project.root / "link").symlink_to(outside)
    project.configure({"clean-targets": [target.format(outside=outside)]}).run("clean", code=2)
    assert (outside / "kept.txt").exists()


def test_clean_does_not_follow_a_link_inside_its_target(project):
    outside = project.write({"../outside/kept.txt": "kept", "target/old": ""}).root.parent / "outside"
    (project.root / "target/link").symlink_to(outside)
    project.run("clean")
    assert (outside / "kept.txt").exists() and not (project.root / "target").exists()


@pytest.mark.parametrize("password", ["literal-pw", "{{ env_var('DBT_ENV_SECRET_PASSWORD') }}"])
def test_secrets_appear_nowhere(anywhere, password):
    secrets = {"DBT_ENV_SECRET_PASSWORD": "pw'with\\\"marks", "DBT_ENV_SECRET_FIELD": "builder"}
    field = "{{ env_var('DBT_ENV_SECRET_FIELD') }}"
    if anywhere.engine == "postgres":
        anywhere.profile(user=field, password=password)
    else:
        anywhere.profile(external_root=field, password=password)
    anywhere.write(
        {
            "models/inner.sql": "{{ config(materialized='ephemeral') }} select $${{ target }}$$ as shown",
            "models/m.sql": "{{ log(target, info=true) }} select * from {{ ref('inner') }}",
            "models/bad.sql": "select shown::int from {{ ref('m') }} {{ config(materialized='table') }}",
        }
    )
    commands = ["debug", "build --debug", "build --log-format json", "show --select m", "docs generate"]
    seen = {}
    for command in commands:
        seen[command] = anywhere.run(command, code=None, env=secrets).output
        for folder in ("target", "logs"):
            for path in (anywhere.root / folder).rglob("*.*"):
                seen[f"{path} after {command}"] = path.read_text(errors="replace")
    assert "PASS=1 " in seen["build --debug"]
    words = [r"\bbuilder\b", "literal-pw", "pw.{1,3}with"]
    assert [place for place, text in seen.items() if re.search("|".join(words), text)] == []


@pytest.mark.parametrize("password", ["test", "orders", "e", "1"])
def test_a_password_that_is_part_of_a_name_spoils_nothing_that_programs_read(project, password):
    tested = {"models": [{"name": "orders", "columns": [{"name": "id", "data_tests": ["unique"]}]}]}
    project.write({"models/orders.sql": "select 1 as id", "models/orders.yml": tested})

    def read():
        events = map(json.loads, project.run("build --log-format json").stdout.splitlines())
        nodes = [event["data"]["node_info"] for event in events if "node_info" in event["data"]]
        listed = ["ls -q", "ls -q --output path", "ls -q --output json --output-keys unique_id depends_on"]
        return (
            [(node["unique_id"], node["resource_type"], node["node_status"]) for node in nodes],
            [project.run(command).stdout for command in listed],
            [
                root["unique_id"]
                for root in json.loads(project.run("lineage orders --output json").stdout)["roots"]
            ],
            json.loads(project.run("validate --output json").stdout)["version"],
        )

    plain = read()
    assert ("model.test.orders", "model", "success") in plain[0]
    project.profile(password=password)
    assert read() == plain


def test_a_password_in_a_row_or_a_config_is_hidden_under_any_key(project):
    config = "{{ config(meta={'name': 'hunter2'}, post_hook=\"select 'hunter2'\") }}"
    sql = config + " select '{{ target.name }}hunter2' as name"
    project.write({"models/m.sql": sql}).profile({"prod": {"schema": "prod"}}, password="hunter2")
    project.run("run --target prod")
    for command in ("run --log-format json", "ls --output json", "diff --against prod --output json"):
        output = project.run(command).output
        assert "*****" in output and "hunter2" not in output, command
