"""Threads read a large batch in pieces. No row is lost, doubled or refused where two of them meet."""

import pytest

FORMS = {
    "csv": ("id,note\n", '{},"{}"\n'),
    "jsonl": ("", '{{"id": {}, "note": "{}"}}\n'),
}
TOTALS = "select count(*), count(distinct id), sum(length(note)) from {}"


@pytest.mark.parametrize("width", range(30, 34))
def test_many_rows(local, new_warehouse, width):
    query = f"select n as id, rpad('a, b', {width} + n::int % 7, 'c') as note from range(600000) t (n)"
    other = new_warehouse("duckdb")
    expected = other.query(TOTALS.format(f"({query})"))
    local.profile({"other": other.output}).source({"sql": {"connection": "other", "query": query}}).load()
    assert local.query(TOTALS.format("raw.items")) == expected


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("width", [2_600_000, 3_900_000])
def test_long_rows(local, form, width):
    notes = ["a, b".ljust(width if number % 2 else 9, "c") for number in range(24)]
    header, line = FORMS[form]
    local.source().load({f"items.{form}": header + "".join(line.format(*row) for row in enumerate(notes))})
    assert local.query(TOTALS.format("raw.items")) == [("24", "24", str(sum(map(len, notes))))]
