"""The same loads for each engine."""

import json


def declare_each_mode(project, **source):
    """The source `raw` gets the tables `appended`, `merged` (on `id`) and `replaced`, from in/*.jsonl."""
    modes = {
        "appended": {"mode": "append"},
        "merged": {"mode": "merge", "key": "id"},
        "replaced": {"mode": "replace"},
    }
    tables = [
        {"name": name, "config": {"meta": {"lauter": {"load": {"from": {"files": "in/*.jsonl"}} | own}}}}
        for name, own in modes.items()
    ]
    project.write({"models/raw.yml": {"sources": [{"name": "raw", "tables": tables} | source]}})


def check_audit_of_each_mode(project, schema="raw"):
    """A load that fails a test leaves each table alone, and its correction lands."""
    declare_each_mode(project, schema=schema)
    names = ("appended", "merged", "replaced")

    def values():
        return [project.query(f"select n from {schema}.{name} order by n") for name in names]

    project.write(
        {
            f"tests/{name}.sql": f"select n from {{{{ source('raw', '{name}') }}}} where n < 0"
            for name in names
        }
    )
    project.write({"in/a.jsonl": '{"id": 1, "n": 1}\n'}).run("build --load --audit")
    project.write({"in/b.jsonl": '{"id": 2, "n": -2, "more": true}\n'}).run("build --load --audit", code=1)
    assert values() == [[(1,)]] * 3
    project.write({"in/b.jsonl": '{"id": 2, "n": 2, "more": true}\n'}).run("build --load --audit")
    assert values() == [[(1,), (2,)]] * 3


def follow_changing_sources(project, read_rows, schema="raw"):
    """Takes an engine through each statement that files and sources that change lead to.

    `read_rows(table, columns)` gives sorted rows. The project's target must be named `dev`.
    """

    def declare(**tables):
        entries = [
            {"name": name, "config": {"meta": {"lauter": {"load": load}}}} for name, load in tables.items()
        ]
        project.write({"models/raw.yml": {"sources": [{"name": "raw", "schema": schema, "tables": entries}]}})

    def deliver(flags="", **files):
        for name, rows in files.items():
            lines = [
                json.dumps({"id": key, "day": f"2025-01-0{day}", "doc": doc}) + "\n" for key, day, doc in rows
            ]
            project.write({f"in/{name}.jsonl": "".join(lines)})
        project.run(f"load {flags}")

    files = {"from": {"files": "in/*.jsonl"}, "changed_files": "replace"}
    declare(
        swapped=files, overlapping=files | {"cursor": "day"}, newest=files | {"key": "id", "cursor": "day"}
    )
    doc, respelled = {"a": 1, "b": 2}, {"b": 2, "a": 1}
    deliver(a=[(1, 5, doc), (2, 1, doc)])
    deliver(a=[(1, 5, doc), (3, 1, doc)], b=[(1, 5, respelled), (1, 2, doc), (2, 1, respelled)])
    assert project.results()["raw.newest"]["adapter_response"]["rows_affected"] == 1
    assert read_rows("swapped", "id") == [(1,), (1,), (1,), (2,), (3,)]
    assert read_rows("overlapping", "id") == [(1,), (1,), (2,), (3,)]
    assert read_rows("newest", "id, day(day) as d") == [(1, 5), (2, 1), (3, 1)]

    declare(swapped=files | {"key": "id"})
    deliver("--reload --select source:raw")
    assert read_rows("swapped", "id, day(day) as d") == [(1, 2), (2, 1), (3, 1)]

    def compare_by_value(records, flags=""):
        """A document that is written anew, and a program that prints it."""
        project.write(
            {"whole.json": json.dumps(records), "whole.jsonl": "\n".join(map(json.dumps, records))}
        ).run(f"load {flags}")

    printed = {"from": {"command": ["cat", "whole.jsonl"]}, "cursor": "id"}
    declare(grown={"from": {"files": "whole.json"}}, printed=printed)
    compare_by_value([{"id": 1}])
    compare_by_value([{"id": 1}, {"id": 2, "late": 5}], "--reload --select source:raw")
    assert read_rows("grown", "id") == read_rows("printed", "id") == [(1,), (2,)]

    def mirror(*keys):
        """The source is a table that is loaded too."""
        declare(origin={"from": {"files": "origin.csv"}, "mode": "replace"})
        project.write({"origin.csv": "id,code,n\n" + "".join(f"{key},k{key},{key}\n" for key in keys)}).run(
            "load"
        )
        load = {
            "from": {"sql": {"connection": "dev", "table": f"{schema}.origin", "allow_builds": True}},
            "cursor": "n",
        }
        declare(marked=load | {"key": ["id", "code"]}, removed=load | {"key": "id", "deletes": "remove"})
        project.run("load")
        marks = read_rows("marked", "id, case when _deleted_at is null then 1 else 0 end as is_live")
        assert [key for key, is_live in marks if is_live] == list(keys)
        assert read_rows("removed", "id") == [(key,) for key in keys]

    for keys in ((1, 2, 3), (1, 3, 4), (2, 3, 4)):
        mirror(*keys)
