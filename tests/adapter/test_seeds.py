"""Seeds: the types that they get, the files that load, and what is said about those that do not."""

from datetime import date, datetime
from decimal import Decimal

import pytest

# A column's two cells, then the type and values that dbt gives it.
AS_IN_DBT = [
    ("1", "-20", "INTEGER", 1, -20),
    ("07", "+3", "INTEGER", 7, 3),
    ("1.0", "1e3", "INTEGER", 1, 1000),
    ("1.50", "2", "DOUBLE", 1.5, 2.0),
    (".5", "1e-2", "DOUBLE", 0.5, 0.01),
    (" 1", "", "INTEGER", 1, None),
    ("", '""', "INTEGER", None, None),
    ("true", "FALSE", "BOOLEAN", True, False),
    ("yes", "no", "VARCHAR", "yes", "no"),
    ("true", "1", "VARCHAR", "true", "1"),
    ("2024-02-29", "2024-1-5", "DATE", date(2024, 2, 29), date(2024, 1, 5)),
    ("2023-02-29", "", "VARCHAR", "2023-02-29", None),
    ("01/02/2024", "", "VARCHAR", "01/02/2024", None),
    ("2024-01-02 03:04:05", "", "TIMESTAMP", datetime(2024, 1, 2, 3, 4, 5), None),
    ("2024-01-02T03:04:05.5", "", "TIMESTAMP", datetime(2024, 1, 2, 3, 4, 5, 500000), None),
    ("2024-01-02T03:04:05Z", "", "TIMESTAMP", datetime(2024, 1, 2, 3, 4, 5), None),
    ("2024-01-02 03:04:05.5", "", "VARCHAR", "2024-01-02 03:04:05.5", None),
    ("2024-01-02", "2024-01-02 03:04:05", "VARCHAR", "2024-01-02", "2024-01-02 03:04:05"),
    ("10:30:00", "", "VARCHAR", "10:30:00", None),
    (" a ", "null", "VARCHAR", " a ", "null"),
    ('"a,""b""\nc"', '5" nail', "VARCHAR", 'a,"b"\nc', '5" nail'),
    ("it's", "# é", "VARCHAR", "it's", "# é"),
]

# dbt fails to load these, or changes their values.
BEYOND_DBT = [
    ("3000000000", "1", "BIGINT", 3000000000, 1),
    ("-2147483648", "null", "INTEGER", -2147483648, None),
    ("12345678901234567890123", "", "DECIMAL(38,0)", Decimal("12345678901234567890123"), None),
    ('"$1,000"', "-$5", "INTEGER", 1000, -5),
    ("2024-01-02T03:04:05+02:00", "", "TIMESTAMP", datetime(2024, 1, 2, 1, 4, 5), None),
    ("12.5%", " ", "DOUBLE", 12.5, None),
    ('"1,5"', '"2,25"', "DOUBLE", 1.5, 2.25),
    ("inf", "1", "DOUBLE", float("inf"), 1.0),
    ("20240102T0304", "NULL", "TIMESTAMP", datetime(2024, 1, 2, 3, 4), None),
]


def seed(project, content, code=0, **config):
    project.configure(seeds={f"+{key}": value for key, value in config.items()})
    project.write({"seeds/s.csv": content if isinstance(content, bytes) else content.encode()})
    return project.run("seed", code=code)


@pytest.mark.parametrize("columns", [AS_IN_DBT, BEYOND_DBT], ids=["as_in_dbt", "beyond_dbt"])
def test_types_are_inferred(project, columns):
    header = [f"c{index}" for index in range(len(columns))]
    first, second, *_ = zip(*columns, strict=True)
    seed(project, "".join(",".join(row) + "\n" for row in (header, first, second)))
    types = [row[1] for row in project.query("describe s")]
    assert list(zip(first, second, types, *project.query("from s"), strict=True)) == columns


def test_every_row_decides_the_type(project):
    seed(project, "a,b\n" + "1,1\n" * 50_000 + "x,0.5\n")
    assert project.query("select count(*), max(a), min(b) from s") == [(50_001, "x", 0.5)]
    assert project.results()["s"]["adapter_response"]["rows_affected"] == 50_001


@pytest.mark.parametrize("fast", [True, False])
def test_column_types_and_a_delimiter(project, fast):
    types = {"zip": "varchar", "cost": "decimal(20, 2)"}
    content = "zip|cost|at\n00501|12345678901234567.89|2024-01-02 03:04:05\n'?|-1|\n"
    seed(project, content, column_types=types, delimiter="|", fast=fast)
    assert project.query("from s") == [
        ("00501", Decimal("12345678901234567.89"), datetime(2024, 1, 2, 3, 4, 5)),
        ("'?", Decimal("-1"), None),
    ]


def test_a_declared_date_may_have_another_form(project):
    seed(project, "id,day\n1,31/01/2024\n", column_types={"day": "date"})
    assert project.query("select day from s") == [(date(2024, 1, 31),)]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffid,name\n1,a\n2,b\n",
        "id,name\r\n1,a\r\n2,b\r\n",
        "id,name\r1,a\r2,b",
        "id,name\r\n1,a\n2,b\r\n",
        "\n\nid,name\n\n1,a\n  \n2,b\n\n\n",
        '"id","name"\n"1","a"\n"2","b"',
    ],
    ids=["bom", "crlf", "cr", "mixed_ends", "blank_lines", "all_quoted"],
)
def test_a_file_loads_however_it_was_saved(project, content):
    seed(project, content)
    assert project.query("select id, name from s") == [(1, "a"), (2, "b")]


def test_odd_headers_get_usable_names(project):
    seed(project, 'x,x,,"a ""b"""\n1,2,3,4\n')
    assert [row[0] for row in project.query("describe s")] == ["x", "x_2", "c", 'a "b"']


def test_a_header_alone_makes_an_empty_table(project):
    seed(project, "a,b\n")
    assert project.query("select a, b from s") == []


def test_reordered_columns_keep_their_values(project):
    seed(project, "a,b\n1,2\n")
    seed(project, "b,a\n2,1\n")
    assert project.query("select a, b from s") == [(1, 2)]


@pytest.mark.parametrize(
    ("content", "line", "advice"),
    [
        ('a,b\n1,"x\ny"\n2,x,y\n', 4, "put double quotes around"),
        ("a;b\n1;2\n3\n", 3, "give every row 2 values"),
        ("name\nAna\nLee, Bo\nChen\n", 3, "put double quotes around"),
        ('a,b\n1,"x\n2,y\n', 2, "never closed"),
        (b"a,b\n1,caf\xe9\n", 2, "save it as UTF-8"),
        ("\n", 1, "names of its columns"),
    ],
)
def test_a_broken_file_is_explained_and_the_old_rows_stay(project, content, line, advice):
    seed(project, "a,b\n1,old\n")
    run = seed(project, content, code=1)
    assert f"seeds/s.csv:{line}:" in run.output
    assert advice in run.output
    assert project.query("from s") == [(1, "old")]


def test_a_value_that_does_not_fit_its_declared_type_keeps_the_old_rows(project):
    seed(project, "a,b\n1,old\n")
    assert "oops" in seed(project, "a,b\noops,new\n", code=1, column_types={"a": "integer"}).output
    assert project.query("from s") == [(1, "old")]
