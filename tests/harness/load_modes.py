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
