"""No value changes on its way in, and no column changes at a loss."""

import datetime
import hashlib
import json
import random

import pytest

# A column's values, the type that it gets, and the values as text if they are spelled otherwise.
CASES = {
    "count": (["1", "-9223372036854775808"], "bigint"),
    "code": (["501", "00501"], "text"),
    "phone": (["+4915", "16"], "text"),
    "edges": (["-0", "1"], "text"),
    "dotted": (["1.2.3", "4"], "text"),
    "part": (["12E3", "7"], "text"),
    "wide": (["12345678901234567890123", "1"], "decimal(38,0)"),
    "cents": (["0.1", "19.99"], "decimal(18,2)", ["0.10", "19.99"]),
    "fortune": (["12345678901234567.89", "0.01"], "decimal(38,2)"),
    "small": (["1.5e-07", "2"], "decimal(18,8)", ["0.00000015", "2.00000000"]),
    "vast": (["1e+300", "0.1"], "double"),
    "endless": (["1" * 40, "1"], "text"),
    "flag": (["TRUE", "false"], "boolean", ["true", "false"]),
    "answer": (["no", "t"], "text"),
    "day": (["2024-02-29", "0001-01-01"], "date"),
    "no_day": (["2023-02-29", "2024-01-01"], "text"),
    "either_day": (["01/02/2024", "02/01/2024"], "text"),
    "moment": (
        ["2024-01-02", "2024-01-02T03:04"],
        "timestamp",
        ["2024-01-02 00:00:00", "2024-01-02 03:04:00"],
    ),
    "zoned": (
        ["2024-01-02T03:04:05.25+02:00", "2024-01-02T03:04Z"],
        "timestamp with time zone",
        ["2024-01-02 01:04:05.25+00", "2024-01-02 03:04:00+00"],
    ),
    "half_zoned": (["2024-01-02 03:04:05Z", "2024-01-02 03:04:05"], "text"),
    "nanos": (["2024-01-02 03:04:05.123456789", "2024-01-02 03:04:05"], "text"),
    "padded": ([" 1", "2"], "text"),
    "words": (["NULL", "\\N"], "text"),
}


@pytest.mark.parametrize("mode", [{"mode": "append"}, {"key": "count"}], ids=["append", "merge"])
def test_a_type_is_chosen_only_if_every_value_survives(project, mode):
    lines = [",".join(CASES), *(",".join(case[0][row] for case in CASES.values()) for row in (0, 1))]
    project.source(**mode).load({"a.csv": "\n".join(lines)})
    assert project.types() == {name: case[1] for name, case in CASES.items()}
    wanted = [case[2] if len(case) > 2 else case[0] for case in CASES.values()]
    assert project.rows() == sorted(zip(*wanted))


def test_the_last_row_counts_too(project):
    project.source().load({"a.csv": "code,amount\n" + "501,1\n" * 50_000 + "00501,12345678901234567.89\n"})
    assert project.query("select * from (select code, amount from raw.items) as t where code <> '501'") == [
        ("00501", "12345678901234567.89")
    ]


def test_json_keeps_its_digits_its_strings_and_its_nesting(project):
    text = r"""
        {"n": 12345678901234567.89, "s": "7", "d": "2024-01-02", "deep": {"a": [0.10, "é\n"]}, "any": "7"}
        {"s": "", "n": 1, "deep": null, "any": [7], "late": true, "gap": NaN}"""
    project.source().load({"a.jsonl": text})
    kinds = ["decimal(38,2)", "text", "date", "json", "json", "boolean", "double"]
    assert list(project.types().values()) == kinds
    assert project.rows("n", "s", "any") == [("1.00", "", "[7]"), ("12345678901234567.89", "7", '"7"')]
    assert json.loads(project.rows("deep")[1], parse_float=str) == {"a": ["0.10", "é\n"]}


def test_declared_types_win_but_round_nothing(project):
    types = {
        "id": "integer",
        "zip": "varchar(5)",
        "price": "numeric(6, 2)",
        "at": "timestamp",
        "ok": "boolean",
    }
    header = "id,zip,price,at,ok\n"
    project.source(types=types | {"unseen": "date"})
    project.load({"a.csv": header + "007,501,1.5000,2024-01-02T03:00:00+02:00,Y\n"})
    assert project.rows() == [("7", "501", "1.50", "2024-01-02 01:00:00", "true", None)]
    assert (project.types()["id"], project.types()["price"]) == ("integer", "decimal(6,2)")
    for column, row in {
        "id": "1.5,,,,",
        "zip": "1,123456,,,",
        "price": "1,,1.005,,",
        "at": "1,,,01-02-03,",
        "ok": "1,,,,maybe",
    }.items():
        message = project.refusal({"b.csv": f"{header}2,,,,\n{row}\n"})
        assert "landing/b.csv:3" in message and f"column '{column}'" in message
    assert project.rows("id") == ["7"]


@pytest.mark.parametrize("mode", [{"mode": "append"}, {"key": "id"}], ids=["append", "merge"])
def test_columns_are_added_and_widened_under_views(project, mode):
    project.source(**mode).load({"1.csv": "id,amount,at,later\n1,9007199254740993,2024-01-02,\n"})
    project.query("create view raw.seen as select id, amount, later from raw.items")
    project.load({"2.csv": "ID,amount,at,later,note\n2,0.25,2024-01-02 03:04:05,7,x\n"})
    project.load({"3.csv": "id,amount\n3,0.125\n"})
    assert list(project.types().values()) == ["bigint", "decimal(38,3)", "timestamp", "bigint", "text"]
    assert project.query("select * from raw.seen order by id") == [
        ("1", "9007199254740993.000", None),
        ("2", "0.250", "7"),
        ("3", "0.125", None),
    ]


def test_any_other_change_stops_the_load(project):
    project.source().load({"1.csv": "id,day\n9007199254740993,2024-01-02\n"})
    for column, value in [("id", "007"), ("id", "1e+300"), ("day", "2024-01-02 03:04:05Z"), ("day", "5")]:
        message = project.refusal({"2.csv": f"{column},more\n,1\n{value},1\n"})
        assert f"the column '{column}'" in message and f"landing/2.csv:3 has '{value}'" in message
    assert project.rows() == [("9007199254740993", "2024-01-02")]

    project.source(types={"id": "double precision"})
    assert "not all its values fit" in project.refusal({"2.csv": "id\n007\n"})
    project.source(types={"id": "text"}).load()
    assert project.rows("id") == ["007", "9007199254740993"]


def test_names_arrive_as_they_are_unless_two_collide(project):
    long = "n" * 63
    project.source().load({"1.csv": f'Order ID,"a ""b"", c",select,{{0}},{long}_a\n1,2,3,4,5\n'})
    assert list(project.types())[:4] == ["Order ID", 'a "b", c', "select", "{0}"]
    assert "'id' and 'ID'" in project.refusal({"2.csv": "id,ID\n1,2\n"})
    assert "two columns named 'id'" in project.refusal({"2.csv": "id,id\n1,2\n"})
    assert "'id' and 'Id'" in project.refusal({"2.csv": None, "2.jsonl": [{"id": 1}, {"Id": 2}]})
    assert "two columns named 'id'" in project.refusal({"2.jsonl": '{"id": 1, "id": 2}'})
    if project.engine == "postgres":
        assert f"'{long}_a' and '{long}_b'" in project.refusal({"2.jsonl": [{f"{long}_b": 1}]})
    project.load({"2.jsonl": [{f"{long}_a": 6}]})
    assert project.rows(f"{long}_a") == ["5", "6"]


@pytest.mark.parametrize("mode", [{"mode": "append"}, {"key": "id"}], ids=["append", "merge"])
def test_text_stays_text(project, mode):
    texts = ["", " ", '"', ' "a" ', "a,b\r\nc\td\\", "\\.", "'); drop table x; --", "☃\v\f\b", "x" * 600_000]
    project.source(**mode).load({"a.jsonl": [{"id": at, "text": text} for at, text in enumerate(texts)]})
    digest = "select md5(text) from raw.items order by id"
    assert project.query(digest) == [(hashlib.md5(text.encode()).hexdigest(),) for text in texts]
    nul = {"b.jsonl": [{"id": 20, "text": "a\0b"}]}
    if project.engine == "postgres":
        assert "b.jsonl:1: the column 'text' holds the character U+0000" in project.refusal(nul)
    else:
        project.load(nul)
        assert "a\0b" in project.rows("text")


def test_another_spelling_stays_text_with_a_warning_that_names_the_option(local):
    text = "day;at;price;code;name\n31.01.2024;1/2/2024 10:00;1.234,50;007;1,2,3\n"
    output = local.source().load({"a.csv": text}).stdout
    assert set(local.types().values()) == {"text"}
    warnings = [line for line in output.splitlines() if "is text, but" in line]
    expected = [("'day'", "`dateformat`"), ("'at'", "`timestampformat`"), ("'price'", "`decimal_separator`")]
    assert len(warnings) == len(expected)
    for warning, (column, option) in zip(warnings, expected):
        assert column in warning and option in warning
    assert "is text, but" not in local.load({"b.csv": text}).stdout


def test_values_of_every_size_arrive_as_the_engine_reads_their_text(project):
    """The last rows have spellings that Postgres gets as text, in the midst of a binary copy."""
    chance = random.Random(1)

    def digits(most):
        return str(chance.randrange(10 ** chance.randint(1, most)))

    def moment():
        seconds = datetime.timedelta(seconds=chance.randrange(9997 * 365 * 86400))
        text = (datetime.datetime(1, 1, 3) + seconds).isoformat(chance.choice(" T"))
        return text + chance.choice(["", "." + digits(6)])

    columns = {
        "smallint": lambda: chance.randint(-32768, 32767),
        "integer": lambda: chance.randint(-(2**31), 2**31 - 1),
        "bigint": lambda: chance.randint(-(2**63), 2**63 - 1),
        "decimal(38,9)": lambda: (
            chance.choice(["", "-"]) + digits(29) + chance.choice(["", "." + digits(9)[::-1]])
        ),
        "double precision": lambda: chance.choice(
            [chance.uniform(-1, 1) * 10 ** chance.randint(-9, 9), "NaN"]
        ),
        "boolean": lambda: chance.choice(["true", "false"]),
        "date": lambda: moment()[:10],
        "timestamp": moment,
        "timestamptz": lambda: moment() + chance.choice(["Z", "+02", "-0330", "+05:45"]),
        "text": lambda: chance.choice(["Zoë", "\\N", "a\tb", "\\."]),
    }
    rows = [[str(make()) if chance.random() < 0.9 else "" for make in columns.values()] for _ in range(400)]
    rows[-3][7] = "2024-01-02 03:04:05.123456000"
    names = [f"c{at}" for at in range(len(columns))]
    lines = [["id", *names, *(f"{name}_text" for name in names)]]
    lines += [[str(number), *row, *row] for number, row in enumerate(rows)]
    types = dict(zip(names, columns)) | {f"{name}_text": "text" for name in names}
    project.source(types=types).load({"a.csv": "".join(",".join(line) + "\n" for line in lines)})
    wrong = " or ".join(f"{name} is distinct from cast({name}_text as {types[name]})" for name in names)
    assert project.query(f"select * from raw.items where {wrong}") == []
    assert project.query("select count(distinct id), count(*) from raw.items") == [("400", "400")]
