"""A regular CSV file is surveyed without the reader. Both ways must come to the same table."""

import random

import pytest

VALUES = [
    ["1", "-20", "", "9007199254740993"],
    ["1.50", "2", '"3.125"', ""],
    ["2024-01-31", '"2024-02-01"', "2024-02-01 10:00:00", ""],
    ["Zoë", '"a,b;c"', '"say ""hi"""', '""', '""""', " x ", "007", "true"],
]
ODDITIES = ['a"b', ' "a"', '"a" ', '"a\nb"', "a\rb", "a\0b", "1,2;3", '"open', "\udcff", " 1", '""']


def random_file(chance):
    delimiter, ending = chance.choice(",;\t"), chance.choice(["\n", "\r\n"])
    columns = chance.choices(VALUES, k=chance.randint(1, 4))
    rows = [[chance.choice(values) for values in columns] for _ in range(chance.randint(1, 5))]
    if chance.random() < 0.4:
        chance.choice(rows)[chance.randrange(len(columns))] = chance.choice(ODDITIES)
    lines = [delimiter.join(row) + ending for row in [list("abcd"[: len(columns)]), *rows]]
    if chance.random() < 0.3:
        lines.insert(chance.randint(1, len(lines)), chance.choice(["\n", "\r\n", delimiter + ending]))
    text = chance.choice(["", "\ufeff"]) + "".join(lines).removesuffix(chance.choice(["", ending]))
    return text.encode(errors="surrogateescape")


@pytest.mark.parametrize("seed", range(2))
def test_an_option_that_changes_nothing_changes_nothing(local, seed):
    chance = random.Random(seed)
    files = {f"t{number}": random_file(chance) for number in range(25)}
    local.write({f"landing/{name}.csv": content for name, content in files.items()})
    ways = {"": {}, "_by_reader": {"options": {"strict_mode": True}}}
    local.sources(
        {
            name + suffix: {"from": {"files": f"landing/{name}.csv", **options}}
            for name in files
            for suffix, options in ways.items()
        }
    )
    local.load(code=1)
    results = local.results()

    def outcome(table):
        if results[f"shop.{table}"]["status"] != "success":
            return results[f"shop.{table}"]["message"].splitlines()[0]
        return local.types(table), local.rows(table=table)

    for name, content in files.items():
        assert outcome(name) == outcome(name + "_by_reader"), content


@pytest.mark.parametrize(
    ("last", "kind", "value"),
    [("0.25", "decimal(18,2)", "0.25"), ('"1"', "bigint", "1"), ('"1\n2"', "text", "1\n2")],
)
def test_every_stretch_of_a_large_file_counts(local, last, kind, value):
    rows = "".join(f'{number},"{"x, " * 30}",7\r\n' for number in range(100_000))
    local.source().load({"a.csv": f"id,note,amount\r\n{rows}-1,,{last}"})
    assert local.types() == {"id": "bigint", "note": "text", "amount": kind}
    assert local.query("select count(*), count(distinct id) from raw.items") == [("100001", "100001")]
    assert local.query("select amount from raw.items where id < 0") == [(value,)]
