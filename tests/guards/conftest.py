import pytest
from postgres.conftest import PostgresProject, server  # noqa: F401

from harness import Project


@pytest.fixture(params=["duckdb", "postgres"])
def anywhere(request, tmp_path):
    """An empty project on each engine in turn, whose `rows()` gives every cell as text, and NULL as ''."""
    if request.param == "duckdb":
        made = Project(tmp_path / "project")
    else:
        made = PostgresProject(tmp_path / "project", request.getfixturevalue("server"))
    made.engine = request.param
    made.rows = lambda sql: [
        tuple("" if cell is None else str(cell) for cell in row) for row in made.query(sql)
    ]
    made.types = lambda table: dict(
        made.rows(f"""select column_name, lower(data_type) from information_schema.columns
            where table_schema = 'main' and table_name = '{table}'""")
    )
    return made


def model(sql, **config):
    """The text of an incremental model."""
    arguments = "".join(f", {key}={value!r}" for key, value in config.items())
    return f"{{{{ config(materialized='incremental'{arguments}) }}}}\n{sql}"
