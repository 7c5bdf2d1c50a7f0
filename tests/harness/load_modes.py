"""The same files, loaded in each mode."""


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
