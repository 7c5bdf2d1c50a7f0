"""Formats, the ways in which people save them, and bad rows."""

import bz2
import datetime
import decimal
import gzip
import io
import json
import lzma

import pyarrow
import pyarrow.parquet
import pytest

CSV = "id,name,day\n1,Zoë,2024-01-31\n2,b c,2024-02-01\n"
RECORDS = [{"id": 1, "name": "Zoë", "day": "2024-01-31"}, {"id": 2, "name": "b c", "day": "2024-02-01"}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
ROWS = [("1", "Zoë", "2024-01-31"), ("2", "b c", "2024-02-01")]


def parquet(**columns):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), file)
    return file.getvalue()


# A file's name, its content, and the options that it needs.
FORMS = [
    ("a.csv", CSV, {}),
    ("a.TSV", CSV.replace(",", "\t"), {}),
    ("it's [1].csv", "\ufeff" + CSV.replace(",", ";").replace("\n", "\r\n"), {}),
    ("a.csv", CSV.replace("\n", "\r\n", 1), {}),
    ("a.csv", CSV.replace("31\n", "31\r\n"), {}),
    ("a.csv", CSV.replace("\n2", "\n  \n2"), {}),
    ("a.csv", "sep=|\n" + CSV.replace(",", "|"), {}),
    ("a.csv", "\n,,\n" + CSV.replace("\n2", "\n\n,,\n2") + "\n", {}),
    ("a.csv", '"id","name","day"\n"1","Zoë","2024-01-31"\n"2","b c","2024-02-01"', {}),
    ("a.csv", "Sales report\n\n" + CSV, {}),
    ("a.csv", "\ufeffSales report,,\r\n" + CSV.replace("\n", "\r\n"), {}),
    ("a.csv", "Sales, March\n" + CSV.replace(",", ";"), {}),
    ("a.csv", "Exported,2024-03-01\nBy,me\n\n" + CSV, {}),
    ("a.csv", '"Sales\nof today",,\n' + CSV, {}),
    ("a.csv", 'Nails, 5" long\n\n' + CSV, {}),
    ("a.csv", "Sales\r\n\r\n" + CSV, {}),
    ("a.csv", ("Sales\n\n" + CSV).replace("\n", "\r"), {}),
    ("a.csv", "a,a,b\n" + CSV, {"skip": 1}),
    ("a.csv", CSV.replace("\n1", "\n,,date\n1"), {"skip": 1, "names": ["id", "name", "day"]}),
    ("a.jsonl", "".join("\ufeff" + line for line in LINES.splitlines(keepends=True)), {}),
    ("a.jsonl", LINES.encode("utf-16"), {"encoding": "utf-16"}),
    ("a.csv", "Sales\nof today\n" + CSV, {"skip": 2}),
    ("a.csv", CSV.split("\n", 1)[1], {"header": False, "names": ["id", "name", "day"]}),
    ("a.csv", "id,name,day\n1,Zoë,31/01/2024\n2,b c,1/2/2024\n", {"dateformat": "%d/%m/%Y"}),
    ("a.csv", CSV.encode("utf-16"), {"encoding": "utf-16"}),
    ("a.csv", CSV.encode("latin-1"), {"encoding": "latin-1"}),
    ("a.dat", CSV.replace(",", "::"), {"format": "csv", "delim": "::"}),
    ("a.csv.gz", gzip.compress(CSV[:20].encode()) + gzip.compress(CSV[20:].encode()), {}),
    ("a.csv.zst", pyarrow.compress(CSV.encode(), "zstd", asbytes=True), {}),
    ("a.jsonl.bz2", bz2.compress(LINES.encode()), {}),
    ("a.ndjson.xz", lzma.compress(LINES.encode()), {}),
    ("a.json", LINES, {}),
    ("a.json", json.dumps(RECORDS, indent=2), {}),
    ("a.json", "".join(json.dumps(record, indent=2) for record in RECORDS), {}),
    ("a.json", json.dumps({"data": {"rows": RECORDS}}), {"records": "data.rows"}),
    (
        "a.parquet",
        parquet(id=[1, 2], name=["Zoë", "b c"], day=[datetime.date(2024, 1, 31), datetime.date(2024, 2, 1)]),
        {},
    ),
]


def test_every_form_of_a_file_gives_the_same_rows(project):
    tables = {}
    for number, (name, content, options) in enumerate(FORMS):
        project.write({f"{number}/{name}": content.encode() if isinstance(content, str) else content})
        tables[f"t{number}"] = {"from": {"files": f"{number}/*", "options": options}}
    project.sources(tables).load()
    for table in tables:
        rows = project.query(f"select id + 0, name, day + 0 from raw.{table} order by id")
        assert rows == ROWS, table


def test_the_readers_options_pass_through(local):
    options = {"nullstr": "n/a", "decimal_separator": ",", "thousands": ".", "filename": True}
    local.source({"files": {"path": "landing/*.csv", **options}})
    local.load({"a.csv": "price;note\n1.234,50;1,5\nn/a;x\n"})
    assert local.rows() == [(None, "x", "landing/a.csv"), ("1234.50", "1,5", "landing/a.csv")]
    local.source({"files": "landing/*.csv", "nulstr": "n/a"})
    assert "nulstr" in local.refusal({"b.csv": "price\n1\n"})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "Towns\nname,land\nBonn,DE\n", "a.csv:1: this line looks like a title"),
        ("a.csv", "Report,Sales\nMonth,May\n\nid,v\n1,2\n", "a.csv:1: this line looks like a title"),
        ("a.csv", "id,price\n,EUR\n1,2\n", "a.csv:2: this looks like a second header row"),
        ("a.csv", CSV + CSV, "a.csv:4: it repeats the header"),
        ("a.csv", CSV + "\ufeff" + CSV, "a.csv:4: it starts with a byte order mark"),
        ("a.csv", "id;v\n1;950\n2;1.200\n", "a.csv:3: in the column 'v', '1.200' may have"),
        ("a.csv", "v\tw\n1.200\t1,5\n", "between thousands"),
        ("a.jsonl", LINES.encode("utf-16"), "byte order mark of UTF-16"),
        ("a.json", LINES.encode("utf-16-le"), "as UTF-16 text does"),
        ("a.jsonl", json.dumps(RECORDS, indent=2), "holds a JSON array"),
        ("a.csv", CSV.encode("utf-16"), "set `encoding`"),
        ("a.csv", CSV.encode("latin-1"), "a.csv:2: it is not UTF-8"),
        ("a.csv", CSV + '3,"open,2024-01-01\n4,d,2024-01-01\n', "a.csv:4: a quote does not close"),
        ("a.csv", CSV + '3,c,"open', "a.csv:4: a quote does not close"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-8] + bytes(8), "cut short or damaged"),
        ("a.csv.zst", pyarrow.compress((CSV * 9999).encode(), "zstd", asbytes=True)[:-5], "cut short"),
        ("a.csv.gz", gzip.compress((CSV * 9999).encode())[:-200], "cut short"),
        ("a.json", json.dumps(RECORDS, indent=2)[:-1], "the JSON breaks off"),
        ("a.json", '[\n{"a": 1},\n{"a": 01}\n]', "a.json:3: it is not valid JSON"),
        ("a.parquet", "id\n1\n", "cannot read landing/a.parquet"),
        ("a.xlsx", "", "set `format`"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_file_in_doubt_loads_nothing(local, name, content, cause):
    assert cause in local.source().refusal({"0.csv": CSV, name: content})
    assert local.types() == {}


@pytest.mark.parametrize(("name", "text"), [("a.csv", CSV), ("a.jsonl", LINES)], ids=["csv", "jsonl"])
def test_a_byte_order_mark_must_be_that_of_the_encoding(local, name, text):
    local.source({"files": "landing/*", "options": {"encoding": "windows-1252"}})
    assert "byte order mark of UTF-8" in local.refusal({name: text.encode("utf-8-sig")})


@pytest.mark.parametrize(
    ("other", "options", "value"),
    [("1", {"thousands": "."}, "1200"), ("1", {"decimal_separator": "."}, "1.200"), ("0.5", {}, "1.200")],
)
def test_an_option_or_another_column_tells_what_a_point_is(local, other, options, value):
    local.source({"files": "landing/*", "options": options}).load({"a.csv": f"w;v\n{other};1.200\n"})
    assert local.rows("v") == [value]


@pytest.mark.parametrize(("totals", "values"), [("skip", ["1", "2"]), ("keep", ["1", "2", "3"])])
def test_a_row_of_totals_needs_an_option(local, totals, values):
    assert "`totals: skip`" in local.source().refusal({"a.csv": "item,n\ntea,1\nbun,2\nTotal,3\n,\n"})
    local.source({"files": "landing/*", "options": {"totals": totals}}).load()
    assert local.rows("n") == values


def test_parquet_keeps_its_types(project):
    columns = {
        "small": pyarrow.array([7], pyarrow.int16()),
        "big": pyarrow.array([2**64 - 1], pyarrow.uint64()),
        "cents": pyarrow.array([decimal.Decimal("12345678901234567.89")], pyarrow.decimal128(19, 2)),
        "code": ["007"],
        "ratio": [0.1],
        "bytes": [b"\\\x00\xff"],
        "micros": pyarrow.array([1_000], pyarrow.timestamp("ns")),
        "nanos": pyarrow.array([1], pyarrow.timestamp("ns")),
        "nested": [{"a": [1, 2]}],
    }
    project.source().load({"1.parquet": parquet(**columns)})
    kinds = "smallint decimal(20,0) decimal(19,2) text double bytea timestamp text json"
    assert " ".join(project.types().values()) == kinds
    project.load({"2.parquet": parquet(**columns | {"small": [2**40]})})
    for row, small in zip(project.rows(), (str(2**40), "7")):
        assert row[:5] == (small, str(2**64 - 1), "12345678901234567.89", "007", "0.1")
        assert row[5].lower().replace("\\x", "") == "5c00ff"
        assert row[6:8] == ("1970-01-01 00:00:00.000001", "1970-01-01 00:00:00.000000001")
        assert json.loads(row[8]) == {"a": [1, 2]}


def test_bad_rows_stop_the_load_or_go_to_a_side_table(project):
    files = {
        "a.csv": 'id,note\n1,"two\nlines"\n\n2,b,extra\nthree,c\n4\n5,e\n',
        "b.jsonl": b'{"id": 6}\n\n{"id": 7\n[8]\n{"id": "\xff"}\n{"id": 9.5}\n{"id": 10}',
    }
    project.source(types={"id": "integer"})
    assert "landing/a.csv:5: it has more fields" in project.refusal(files)
    assert project.types() == {}

    project.source(types={"id": "integer"}, bad_rows="keep")
    assert "7 bad rows" in project.load().stdout
    assert project.counts()["bad_rows"] == 7
    assert project.rows("id") == ["1", "10", "5", "6"]
    project.load()
    assert project.rows("file", "line", "content", table="items__bad_rows") == [
        ("landing/a.csv", "5", "2,b,extra"),
        ("landing/a.csv", "6", '{"id":"three","note":"c"}'),
        ("landing/a.csv", "7", "4"),
        ("landing/b.jsonl", "3", '{"id": 7'),
        ("landing/b.jsonl", "4", "[8]"),
        ("landing/b.jsonl", "5", '{"id": "\\xff"}'),
        ("landing/b.jsonl", "6", '{"id":9.5}'),
    ]


def test_a_file_that_several_cores_read_keeps_its_order_and_lines(local):
    records = [{"id": line % 1000, "line": line, "text": "x" * 5000} for line in range(1, 2001)]
    local.source(key="id")
    assert "a.jsonl:2001: its key" in local.refusal({"a.jsonl": [*records, {"late": 1}]})
    local.load({"a.jsonl": records})
    assert local.query("select count(*), min(line), max(line) from raw.items") == [("1000", "1001", "2000")]
    assert local.counts()["repeated_rows"] == 1000


def test_a_header_without_a_line_end_is_no_row(local):
    local.source().load({"a.csv": "id,v", "b.csv": "id,v\n1,x\n"})
    assert local.rows() == [("1", "x")]


def test_append_knows_the_files_that_replace_took(local):
    local.source(mode="replace").load({"a.csv": "id\n1\n"})
    local.source(mode="append").load({"a.csv": "id\n1\n"})
    assert local.rows("id") == ["1"]


def test_a_parquet_decimal_that_the_reader_would_garble_is_refused(local):
    path = local.root / "wide.parquet"
    local.query(f"copy (select 19.99::decimal(38, 2) as price) to '{path}'")
    # In the footer, the scale is followed by the precision: 2 and 38 as zigzag numbers, each after a tag.
    wide = path.read_bytes().replace(b"\x15\x04\x15\x4c", b"\x15\x04\x15\x50")
    assert "the decimal 'price' has 40 digits" in local.source().refusal({"a.parquet": wide})


def test_a_taken_table_keeps_times_exact(project):
    project.query("create schema raw; create table raw.items (opens time, _loaded_at timestamptz)")
    files = {"a.csv": "opens\n10:00:00.7\n"}
    assert "rename that column" in project.source().refusal(files, "--take-over")
    project.query("alter table raw.items drop column _loaded_at")
    if project.engine == "postgres":
        project.query("alter table raw.items alter column opens type time(0)")
    project.load(flags="--take-over")
    assert project.rows("opens") == ["10:00:00.7"]


@pytest.mark.parametrize(
    "text",
    ["Sales for March\n\nid\n1\n2\n", "Account,123\nMonth,May\n\nid,v\n1,a\n2,b\n", "id,v\n1,a\n\n2,b\n"],
)
def test_a_title_may_be_as_wide_as_the_header(local, text):
    local.source().load({"a.csv": text})
    assert local.rows("id") == ["1", "2"]
