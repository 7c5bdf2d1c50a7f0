"""Dates and numbers as other countries and programs write them."""

import pytest


def load_values(project, values, types=None, **options):
    project.source({"files": "landing/*", "options": {"delim": ";", **options}}, types=types or {})
    return project.load({"a.csv": "id;v\n" + "".join(f"1;{value}\n" for value in values)}).stdout


@pytest.mark.parametrize("clock", ["%X", "%T", "%H:%M:%S"])
def test_each_directive_for_the_time_of_day_keeps_it(local, clock):
    load_values(local, ["02.01.2024 13:14:15"], timestampformat=f"%d.%m.%Y {clock}")
    assert local.rows("v") == ["2024-01-02 13:14:15"]


def test_an_unknown_directive_is_named(local):
    local.source({"files": "landing/*", "options": {"dateformat": "%Q"}})
    assert "cannot use %Q" in local.refusal({"a.csv": "v\n1\n"})


@pytest.mark.parametrize(("value", "landed"), [("100011", "100011"), ("20240102", "2024-01-02")])
def test_a_format_without_separators_takes_only_its_full_width(local, value, landed):
    load_values(local, [value], dateformat="%Y%m%d")
    assert local.rows("v") == [landed]


def test_a_point_is_no_decimal_separator_beside_a_comma(local):
    assert "`thousands`" in load_values(local, ["999,50", "1.234"], decimal_separator=",")
    assert local.rows("v") == ["1.234", "999,50"]


def test_a_declared_number_with_a_foreign_point_is_a_bad_row(local):
    local.source({"files": "landing/*", "options": {"decimal_separator": ","}}, types={"v": "decimal(9,3)"})
    assert "a.csv:2" in local.refusal({"a.csv": "id;v\n1;1.234\n"})


def test_points_between_thousands_imply_a_decimal_comma(local):
    load_values(local, ["1.234", "5,5"], thousands=".")
    assert local.rows("v") == ["1234.0", "5.5"]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (" 12", "the spaces around it"),
        ("\u221212", "a sign, a unit or spaces"),
        ("(12.50)", "a sign, a unit or spaces"),
        ("12-", "a sign, a unit or spaces"),
        ("1 200", "a sign, a unit or spaces"),
        ("Total", "a row of totals"),
        ("N/A", "`nullstr`"),
    ],
)
def test_what_makes_a_column_of_numbers_text_is_named(local, value, cause):
    assert cause in load_values(local, ["1", value])
    assert local.types()["v"] == "text"


@pytest.mark.parametrize("values", [["1", "007"], ["1", "A7"], ["red", "1"], ["1", "+49 30"]])
def test_codes_and_words_get_no_warning(local, values):
    assert "is text, but" not in load_values(local, values)
