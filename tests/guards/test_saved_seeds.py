"""Seeds as spreadsheets and people save them."""

import pytest

CLEAN = "id,name,price\n1,Ana,1.5\n2,Bo,1200.25\n"
# A file, and the codes of the warnings that it gets.
SAVED = {
    "clean": (CLEAN, []),
    "windows": ("\ufeff" + CLEAN.replace("\n", "\r\n"), []),
    "blank_lines": ("\n" + CLEAN.replace("\n", "\n\n"), []),
    "semicolons": (CLEAN.replace(",", ";"), ["delimiter"]),
    "tabs": (CLEAN.replace(",", "\t"), ["delimiter"]),
    "bars": (CLEAN.replace(",", "|"), ["delimiter"]),
    "empty_cells": (",,\n" + CLEAN.replace("5\n", "5\n,,\n"), ["empty-rows", "title"]),
    "title": ("Sales report\n\n" + CLEAN, ["title"]),
    "padded_title": ("Sales report,,\nAs of 2024,,\n,,\n" + CLEAN, ["title"]),
    "comments": ("# by me\n# today\n" + CLEAN, ["title"]),
    "sep_line": ("sep=;\n" + CLEAN.replace(",", ";"), ["delimiter", "title"]),
    "commas_in_every_row": ("id;name;price\n1;Ana;1,50\n2;Bo;1200,25\n", ["decimal-comma", "delimiter"]),
    "export_details": ("Exported,2024-03-01\nBy,me\n\n" + CLEAN, ["title"]),
    "spaces_around_quotes": ('id,name,price\n1, "Ana",1.5\n2,"Bo" ,1200.25\n', []),
    "whole_with_point": ("id,name,price\n1.0,Ana,1.5\n0.2E+01,Bo,1.20025e3\n", []),
    "quoted_commas": ('id,name,price\n1,Ana,"1,5"\n2,Bo,"1200,25"\n', ["decimal-comma"]),
    "german": (
        "\ufeffUmsatz;;\r\nid;name;price\r\n1;Ana;1,50\r\n2;Bo;1.200,25\r\n;;\r\n",
        ["decimal-comma", "delimiter", "empty-rows", "title"],
    ),
}
TEXT = ("varchar", "text")
LONG_FRACTIONS = ["0.12345678901234567891", "0.12345678901234567892"]
OFFSETS = ["2025-01-01T10:00:00+02:00", "2025-01-01T10:00:00-05:00"]
NANOSECONDS = ["2025-01-01T10:00:00.000000001", "2025-01-01T10:00:00.000000002"]
# A column's cells, the start of its type, its values, and the warning's code.
COLUMNS = [
    (["00501", "10001"], TEXT, ["00501", "10001"], "leading-zeros"),
    (["01", "12"], "integer", ["1", "12"], "leading-zeros"),
    (['"1,2,3"', "4"], TEXT, ["1,2,3", "4"], "stray-commas"),
    (
        ["12345678901234567.89", "1.25"],
        ("decimal", "numeric"),
        ["12345678901234567.89", "1.25"],
        "long-number",
    ),
    (["3.0", "1.00E+05"], "integer", ["3", "100000"], None),
    (["9007199254740993.0", "1e18"], "bigint", ["9007199254740993", str(10**18)], None),
    (["7" * 39 + "1", "7" * 39 + "2"], TEXT, ["7" * 39 + "1", "7" * 39 + "2"], "kept-as-text"),
    (LONG_FRACTIONS, ("decimal", "numeric"), LONG_FRACTIONS, "long-number"),
    (["1e-400", "2e-400"], TEXT, ["1e-400", "2e-400"], "kept-as-text"),
    (["(12.50)", "3"], TEXT, ["(12.50)", "3"], "number-as-text"),
    (["$5", "€7"], TEXT, ["$5", "€7"], "mixed-units"),
    (["50%", "0.25"], TEXT, ["50%", "0.25"], "mixed-units"),
    (["$5", "5"], TEXT, ["$5", "5"], "kept-as-text"),
    (["$5", "7"], "integer", ["5", "7"], None),
    (["01", "1"], TEXT, ["01", "1"], "kept-as-text"),
    (["0E1", "0E2"], TEXT, ["0E1", "0E2"], "kept-as-text"),
    (["2024_01", "202_401"], TEXT, ["2024_01", "202_401"], None),
    (["'a'", "'b'"], TEXT, ["'a'", "'b'"], None),
    (["a", "\\."], TEXT, ["a", "\\."], None),
    (['"1,00,000"', "5"], "integer", ["100000", "5"], None),
    (OFFSETS, "timestamp", ["2025-01-01 08:00:00", "2025-01-01 15:00:00"], "time-offset"),
    ([OFFSETS[0], "2025-01-01T08:00:00"], TEXT, [OFFSETS[0], "2025-01-01T08:00:00"], "kept-as-text"),
    (NANOSECONDS, TEXT, NANOSECONDS, "kept-as-text"),
    (["0.30000000000000004", "1.5"], "double", ["0.30000000000000004", "1.5"], None),
    (['"1,234"', "5"], "integer", ["1234", "5"], None),
    (["1.234", "5.678"], "double", ["1.234", "5.678"], None),
    (["10.100.200.250", "1"], TEXT, ["10.100.200.250", "1"], None),
    (['"1,5"', "n/a"], TEXT, ["1,5", "n/a"], None),
    (["31/01/2024", "1 Feb 2024"], TEXT, ["31/01/2024", "1 Feb 2024"], None),
    (["31.01.2024", "01.02.2024"], TEXT, ["31.01.2024", "01.02.2024"], None),
]


def warnings_by_file(run):
    found = {}
    for event in run.events:
        if event["info"]["name"] == "LauterSeedOddity":
            text = event["info"]["msg"]
            name = text.split("seeds/")[1].split(".csv")[0]
            found.setdefault(name, []).append(text.split("warning[seed-")[1].split("]")[0])
    return {name: sorted(codes) for name, codes in found.items()}


@pytest.mark.parametrize("fast", [True, False])
def test_every_form_gives_the_clean_table(anywhere, fast):
    anywhere.configure(seeds={"+fast": fast})
    anywhere.write({f"seeds/{name}.csv": text.encode() for name, (text, _) in SAVED.items()})
    run = anywhere.run("seed --warn-error --log-format json")
    assert warnings_by_file(run) == {name: codes for name, (_, codes) in SAVED.items() if codes}
    for name in SAVED:
        assert anywhere.rows(f"select * from main.{name}") == [("1", "Ana", "1.5"), ("2", "Bo", "1200.25")], (
            name
        )
        assert anywhere.types(name) == anywhere.types("clean"), name


@pytest.mark.parametrize("fast", [True, False])
def test_a_column_keeps_its_values(anywhere, fast):
    anywhere.configure(seeds={"+fast": fast})
    anywhere.write({f"seeds/s{at}.csv": "\n".join(["v", *case[0]]) for at, case in enumerate(COLUMNS)})
    warnings = warnings_by_file(anywhere.run("seed --log-format json"))
    for at, (cells, kind, values, code) in enumerate(COLUMNS):
        assert anywhere.types(f"s{at}")["v"].startswith(kind), cells
        assert [row[0] for row in anywhere.rows(f"select v from main.s{at}")] == values
        assert warnings.get(f"s{at}") == ([code] if code else None), cells


def test_one_column_tells_how_the_others_mark_thousands(project):
    project.write({"seeds/commas.csv": "a;b;c\n1,5;1.234;1,234\n", "seeds/points.csv": "a;b\n1.5;1.200\n"})
    project.run("seed")
    assert project.query("from commas") == [(1.5, 1234, 1.234)]
    assert project.query("from points") == [(1.5, 1.2)]


@pytest.mark.parametrize("config", [{}, {"+delimiter": ";"}, {"+column_types": {"v": "float8"}}])
def test_a_mark_that_could_stand_between_thousands_needs_a_setting(project, config):
    project.configure(seeds=config).write({"seeds/s.csv": "id;v\n1;950\n2;1.200\n"})
    output = project.run("seed", code=1).output
    assert "seeds/s.csv:3:" in output
    assert "thousands" in output
    for mark, value in [(",", 1200), (".", 1.2)]:
        project.configure(seeds=config | {"+meta": {"lauter": {"decimal_separator": mark}}}).run("seed")
        assert project.query("select v from s") == [(950,), (value,)]


def test_plain_fractions_between_configured_semicolons_are_read_as_in_dbt(project):
    project.configure(seeds={"+delimiter": ";"}).write({"seeds/s.csv": "id;v\n1;3.141\n2;2.718\n"}).run(
        "seed"
    )
    assert project.query("select v from s") == [(3.141,), (2.718,)]


def test_an_exponent_is_no_group_of_thousands(project):
    project.write({"seeds/s.csv": "id;v\n1;1.5e3\n"}).run("seed")
    assert project.query("select v from s") == [(1500,)]


def test_a_declared_decimal_gets_its_digits_as_written(anywhere):
    anywhere.configure(seeds={"+column_types": {"v": "numeric"}}).write(
        {"seeds/s.csv": "id,v\n1,10.000\n2,null\n"}
    ).run("seed")
    assert anywhere.rows("select * from main.s") == [("1", "10.000"), ("2", "")]


def test_short_rows_end_in_nulls(anywhere):
    assert "too few values" in anywhere.write({"seeds/s.csv": "a,b,c\n1,2,x\n4,5\n"}).run("seed").output
    assert anywhere.rows("select * from main.s") == [("1", "2", "x"), ("4", "5", "")]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("id,price\n,EUR\n1,2\n", 2, "second header row"),
        ("order,order\nid,name\n1,a\n", 2, "second header row"),
        ("id,name\n1,a\nid,name\n2,b\n", 3, "repeats the header"),
        ("id,name\n1,a\n\ufeff2,b\n", 3, "byte order mark"),
        ("```csv\nid,name\n1,a\n2,b\n```\n", 5, "give every row 2 values"),
    ],
)
def test_a_row_that_is_no_data_stops_the_seed(project, content, line, cause):
    output = project.write({"seeds/s.csv": content.encode()}).run("seed", code=1).output
    assert f"seeds/s.csv:{line}:" in output
    assert cause in output


def test_a_word_above_codes_is_data(project):
    project.write({"seeds/s.csv": "code,label\nall,Everything\n1,One\n"}).run("seed")
    assert project.query("select code from s") == [("all",), ("1",)]


def test_a_declared_integer_takes_whole_numbers_only(anywhere):
    anywhere.configure(seeds={"+column_types": {"v": "bigint"}})
    anywhere.write({"seeds/s.csv": "v\n3.0\n1.00E+05\n"}).run("seed")
    assert (
        "'2.5' is not a whole number"
        in anywhere.write({"seeds/s.csv": "v\n2.5\n"}).run("seed", code=1).output
    )
    assert anywhere.rows("select v from main.s") == [("3",), ("100000",)]


@pytest.mark.parametrize(
    ("content", "columns", "count"),
    [
        ("tags\na;b\nc;d\n", ["tags"], 2),
        (",a,b\nr1,x,y\nr2,1,2\n", ["a", "a_2", "b"], 2),
        ("a,\nfoo,bar\nbaz,qux\n", ["a", "b"], 2),
    ],
)
def test_a_header_is_not_taken_for_a_title(project, content, columns, count):
    assert "warning" not in project.write({"seeds/s.csv": content}).run("seed").output
    assert [row[0] for row in project.query("describe s")] == columns
    assert project.query("select count(*) from s") == [(count,)]


def test_a_row_of_nulls_stays_where_it_may_be_meant(anywhere):
    assert "loaded as nulls" in anywhere.write({"seeds/s.csv": "a,b\n1,\n,\n,2\n"}).run("seed").output
    assert anywhere.rows("select * from main.s") == [("1", ""), ("", ""), ("", "2")]


def test_declared_dates_are_read_in_the_order_that_the_file_shows(anywhere):
    anywhere.configure(seeds={"+column_types": {"day": "date", "seen": "timestamp"}})
    files = {
        "british": "01/02/2024,31/01/2024 17:30",
        "american": "2/1/24,1/31/24 5:30 PM",
        "german": "01.02.2024,2024-01-31 17:30:00",
    }
    anywhere.write({f"seeds/{name}.csv": f"day,seen\n{row}\n" for name, row in files.items()}).run("seed")
    for name in files:
        assert anywhere.rows(f"select * from main.{name}") == [("2024-02-01", "2024-01-31 17:30:00")], name


def test_a_date_that_could_be_read_in_two_ways_needs_a_setting(anywhere):
    config = {"+column_types": {"day": "date"}}
    anywhere.configure(seeds=config).write({"seeds/s.csv": "day\n01/01/2024\n01/02/2024\n"})
    output = anywhere.run("seed", code=1).output
    assert "seeds/s.csv:3:" in output
    assert "day_first" in output
    for day_first, day in [(True, "2024-02-01"), (False, "2024-01-02")]:
        anywhere.configure(seeds=config | {"+meta": {"lauter": {"day_first": day_first}}}).run("seed")
        assert anywhere.rows("select day from main.s") == [("2024-01-01",), (day,)]


@pytest.mark.parametrize("command", ["seed", "build --audit"])
def test_the_table_follows_the_file_and_its_declared_types(anywhere, command):
    anywhere.write({"seeds/s.csv": "id,v\n1,1\n", "models/shown.sql": "select id from {{ ref('s') }}"}).run(
        "build"
    )
    for content, declared, row in [
        ("id,v\n1,1.5\n", {}, ("1", "1.5")),
        ("id,v\n1,007\n", {}, ("1", "007")),
        ("id,v\n1,007\n", {"v": "integer"}, ("1", "7")),
        ("id,v\n1,1.26\n", {"v": "decimal(9,1)"}, ("1", "1.3")),
        ("id,v\n1,1.26\n", {"v": "decimal(9,2)"}, ("1", "1.26")),
        ("id,v\n1,2024-01-02 03:04:05.25\n", {"v": "timestamp(0)"}, ("1", "2024-01-02 03:04:05")),
        ("id,v\n1,2024-01-02T03:04:05.123456\n", {}, ("1", "2024-01-02 03:04:05.123456")),
        ("id,v\n1,2024-01-02\n", {}, ("1", "2024-01-02")),
        ("id,v,w\n1,2024-01-02 03:04:05,x\n", {}, ("1", "2024-01-02 03:04:05", "x")),
        ("id\n1\n", {}, ("1",)),
    ]:
        anywhere.configure(seeds={"+column_types": declared}).write({"seeds/s.csv": content})
        anywhere.run(f"{command} --select s")
        assert anywhere.rows("select * from main.s") == [row]
        assert anywhere.rows("select * from main.shown") == [("1",)]


def test_a_table_that_still_fits_is_kept(anywhere):
    header = "long" * 20 + ",id,cost,seen,note"
    anywhere.configure(seeds={"+column_types": {"cost": "decimal(9,2)"}})
    anywhere.write({"seeds/s.csv": f"{header}\n0,1,2,2024-01-02 03:04:05,x\n"}).run("seed")
    anywhere.query("create index by_hand on main.s (id)")
    anywhere.write({"seeds/s.csv": f"{header}\n0,2,3,2024-01-03 03:04:05,\n"}).run("seed")
    assert anywhere.rows("select indexname from pg_indexes where tablename = 's'") == [("by_hand",)]
    assert anywhere.types("s")["note"] in TEXT
    assert anywhere.types("s__dbt_tmp") == {}


def test_a_fixture_is_read_as_a_seed_is(project):
    expected = {"format": "csv", "rows": "Expected\n\nid;price\n1;1.5\n2;1200\n"}
    test = {"name": "same", "model": "copied", "given": [{"input": "ref('s')"}], "expect": expected}
    project.write(
        {
            "seeds/s.csv": "\ufeffPrices\nid;price\n1;1,50\n2;1.200\n".encode(),
            "models/copied.sql": "select * from {{ ref('s') }}",
            "models/tests.yml": {"unit_tests": [test]},
        }
    ).run("build")
    assert project.statuses()["copied.same"] == "pass"
    expected["rows"] = "id;price\n2;1.200\n"
    assert (
        "thousands" in project.write({"models/tests.yml": {"unit_tests": [test]}}).run("parse", code=2).output
    )


def test_a_setting_that_changes_values_modifies_the_seed(project):
    project.write({"seeds/s.csv": "v\n1.200\n"}).run("parse --target-path before")
    project.configure(seeds={"+meta": {"lauter": {"decimal_separator": ","}}})
    assert "test.s" in project.run("ls --state before --select state:modified").stdout
