"""An error points at the setting that causes it, and says what to do once."""

import re

import pytest

SOURCES = """\
sources:
  - name: shop
    schema: raw
    meta:
      lauter:
        load:
          {shared}
    tables:
      - name: first
        meta: {{lauter: {{load: null}}}}
        description: "mode: and key: are only words here"
      - name: items
        config:
          meta:
            lauter:
              load:
                {own}
      - name: last
        meta: {{lauter: {{load: {{from: {{files: good.csv}}, mode: append, bad_rows: stop}}}}}}
"""
FILES = "from: {files: good.csv}"


@pytest.mark.parametrize(
    ("shared", "own", "culprit"),
    [
        ("mode: apend", FILES, "mode: apend"),
        ("bad_rows: stop", FILES + "\nmode: merge", "mode: merge"),
        ("bad_rows: stop", FILES + "\nallow_empty: maybe", "allow_empty: maybe"),
        ("bad_rows: stop", FILES + "\nprimary_key: [nope]", "primary_key: [nope]"),
        ("bad_rows: stop", FILES + "\ncursor: nope", "cursor: nope"),
        ("bad_rows: stop", FILES + "\ncursor:\n  column: id\n  lookback: soon", "lookback: soon"),
        ("bad_rows: stop", FILES + "\ncursor:\n  column: id\n  lookback: 3 days", "lookback: 3 days"),
        ("bad_rows: stop", FILES + "\ncursor:\n  column: id\n  initial: 'a b.'", "initial: 'a b.'"),
        ("bad_rows: stop", "from:\n  files: none.csv", "files: none.csv"),
        ("bad_rows: stop", "from:\n  files: good.csv\n  options:\n    format: xls", "format: xls"),
        ("bad_rows: stop", "from:\n  files: good.csv\n  options:\n    delimm: ';'", "delimm: ';'"),
        ("bad_rows: stop", "from:\n  files: good.csv\n  encoding: klingon", "encoding: klingon"),
        ("bad_rows: stop", "from:\n  sql:\n    connection: erpp\n    table: t", "connection: erpp"),
        ("bad_rows: stop", "from:\n  sql:\n    connection: dev\n    table: nope", "table: nope"),
        ("bad_rows: stop", "from:\n  sql:\n    connection: dev\n    query: selct 1", "query: selct 1"),
        ("bad_rows: stop", "from:\n  command: ['false']", "command: ['false']"),
        ("bad_rows: stop", "from:\n  command: ['true']\n  env:\n    A: {env: UNSET}", "A: {env: UNSET}"),
        ("bad_rows: stop", "from:\n  http:\n    tries: 1\n    url: nowhere", "url: nowhere"),
        ("bad_rows: stop", "from:\n  http:\n    url: URL\n    records: nope", "records: nope"),
        (
            "bad_rows: stop",
            "from:\n  http:\n    url: URL\n    headers:\n      A: {env: UNSET}",
            "A: {env: UNSET}",
        ),
        (
            "bad_rows: stop",
            "from:\n  http:\n    url: URL\n    paginate:\n      offset:\n        sise: 1",
            "sise: 1",
        ),
    ],
)
def test_an_error_points_at_its_setting(local, serve, shared, own, culprit):
    own = own.replace("URL", serve(lambda _: {"rows": []}).url).replace("\n", "\n" + " " * 16)
    text = SOURCES.format(shared=shared, own=own)
    local.write({"models/sources.yml": text, "good.csv": "id\n1\n"})
    output = local.run("load -s source:shop.items", code=None).output
    line = int(re.search(r"sources.yml:(\d+)", output).group(1))
    assert text.splitlines()[line - 1].strip() == culprit, output


def test_a_build_before_the_first_load_says_so_once(project):
    project.sources({name: {"from": {"files": "rows.csv"}} for name in ("items", "more")})
    project.write(
        {
            "rows.csv": "id\n1\n",
            "models/a.sql": "{{ config(materialized='ephemeral') }}"
            " select * from {{ source('shop', 'items') }}",
            "models/b.sql": "select * from {{ ref('a') }}",
            "models/c.sql": "select * from {{ source('shop', 'more') }}",
            "models/d.sql": "select * from {{ ref('c') }}",
            "models/copes.sql": "-- {{ source('shop', 'items') }}\nselect 1 as id",
            "tests/none.sql": "select * from {{ source('shop', 'more') }} where id < 0",
        }
    )
    output = project.run("build -s +b copes c d --exclude none", code=1).output
    assert output.count("--load") == 1 and "does not exist" not in output
    assert "shop.items" in output and "shop.more" in output
    assert project.statuses() == {"b": "error", "c": "error", "d": "skipped", "copes": "success"}
    assert project.run("build", code=1).output.count("--load") == 1
    first = "{{ adapter.get_columns_in_relation(source('shop', 'more'))[0].name if execute }}"
    project.write({"models/c.sql": f"select {first} from {{{{ source('shop', 'more') }}}}"})
    assert project.run("run -s c", code=1).output.count("--load") == 1
    project.run("build", code=1)
    project.run("load --target-path elsewhere")
    project.run("retry")
    assert project.statuses() == {"b": "success", "c": "success", "d": "success", "none": "pass"}
    project.write({"models/c.sql": "select nope from {{ source('shop', 'more') }}"})
    assert "--load" not in project.run("build", code=1).output
