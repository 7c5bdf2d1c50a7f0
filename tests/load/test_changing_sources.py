"""Rows that come in several versions, are dated oddly or deleted, and loads that come to read other rows."""

import pytest

RELOAD = "--reload -s source:shop"
ORDERS = {"sql": {"connection": "erp", "table": "orders"}}
PRINT_ROWS = "print(open('landing/rows.jsonl').read())"


@pytest.fixture
def erp(new_warehouse):
    """Has four orders, of which the last was changed last."""
    upstream = new_warehouse("postgres")
    upstream.query(
        "create table orders as select n as id, 'a' as v, date '2025-01-01' + n as changed"
        " from generate_series(1, 4) n"
    )
    return upstream


def connect(project, erp):
    return project.profile({"erp": erp.output})


def live(project):
    return [row[0] for row in project.query("select id from raw.items where _deleted_at is null order by id")]


def keys_were_read(project):
    """Whether the last load fetched the source's keys."""
    log = project.read("logs/dbt.log")
    project.write({"logs/dbt.log": None})
    return "_lauter_is_due from" in log


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2025-05-01", "2025-05-03"),
        (9, 10),
        ("9", "10"),
        ("2025-05-01T12:00:00.000000001+02:00", "2025-05-01T11:00:00Z"),
        (None, "2025-05-03"),
    ],
)
def test_the_newest_version_wins_in_any_order(project, old, new):
    def version(key, at):
        return {"id": key, "v": "new" if at == new else "old", "at": at}

    project.source(key="id", cursor="at")
    project.load({"a.jsonl": [version(1, new), version(1, old), version(2, new), version(3, old)]})
    project.load({"b.jsonl": [version(2, old), version(3, new)]})
    assert project.rows("v") == ["new"] * 3


def test_a_version_far_in_the_future_yields_to_the_next(project):
    project.source(key="id", cursor="at")
    project.load({"a.csv": "id,at\n1,2205-01-01\n2,2205-01-01\n2,2025-01-02\n3,2025-01-01\n3,2205-01-01\n"})
    project.load({"b.csv": "id,at\n1,2025-01-01\n"})
    assert project.rows("at") == ["2025-01-01", "2025-01-02", "2205-01-01"]


@pytest.mark.parametrize("load", [{"key": "id"}, {}])
def test_a_time_in_the_future_does_not_move_the_cursor(local, erp, load):
    erp.query("insert into orders values (5, 'a', '2205-01-01'), (6, 'a', 'infinity')")
    connect(local, erp).source(ORDERS, cursor="changed", **load).load()
    erp.query("insert into orders values (7, 'a', '2025-06-01')")
    local.load()
    assert local.rows("id") == list("1234567")
    assert "again" not in local.results()["shop.items"]["message"]


@pytest.mark.parametrize(
    ("column", "unit", "ids"), [("created", 1, "123"), ("sent_at", 1000, "123"), ("serial", 1, "12")]
)
def test_nor_does_a_unix_time_in_the_future(local, column, unit, ids):
    rows = [{"id": 1, column: 7_400_000_000 * unit}, {"id": 2, column: 1_700_000_000 * unit}]
    local.script(PRINT_ROWS, key="id", cursor=column).load({"rows.jsonl": rows})
    local.load({"rows.jsonl": [*rows, {"id": 3, column: 1_700_000_001 * unit}]})
    assert local.rows("id") == list(ids)


@pytest.mark.parametrize("load", [{"key": "id"}, {"cursor": "at"}])
def test_json_is_compared_by_value(anywhere, load):
    def rows(*documents):
        lines = [f'{{"id": {key}, "at": 1, "doc": {text}}}\n' for key, text in enumerate(documents)]
        return {"rows.jsonl": "".join(lines)}

    first, second = '{"a": [1, {"x": "é", "y": 2}], "b": 1.0}', '{"b": 1, "a": [1, {"y": 2, "x": "\\u00e9"}]}'
    anywhere.script(PRINT_ROWS, **load).load(rows(first, second, "[1, 2]", "[0.12345678901234567890]"))
    anywhere.load(rows(second, first, "[2, 1]", "[0.12345678901234567891]"))
    assert anywhere.counts()["rows_affected"] == 2


def test_a_row_from_before_a_column_is_never_added_again(project):
    project.script(PRINT_ROWS, cursor="at").load({"rows.jsonl": [{"id": 1, "at": 1}]})
    for more in ([], [{"id": 2, "at": 1, "v": "a"}], [{"id": 2, "at": 1, "v": "b"}]):
        project.load({"rows.jsonl": [{"id": 1, "at": 1, "v": "a"}, *more]})
    assert project.rows("id", "v") == [("1", None), ("2", "a"), ("2", "b")]


def test_a_deleted_row_is_marked_until_it_returns(anywhere, erp):
    connect(anywhere, erp).source(ORDERS, key="id", cursor="changed").load()
    erp.query("update orders set v = 'b', changed = '2025-02-01' where id = 1")
    anywhere.load()
    assert not keys_were_read(anywhere)
    erp.query("delete from orders where id = 2")
    anywhere.load()
    assert keys_were_read(anywhere) and live(anywhere) == ["1", "3", "4"]
    assert anywhere.results()["shop.items"]["message"] == "0 rows, 1 repeated, 1 deleted"
    anywhere.load()
    assert not keys_were_read(anywhere)
    # The count stays the same, and the cursor sees neither change.
    erp.query("delete from orders where id = 3; insert into orders values (2, 'back', '2025-01-03')")
    anywhere.load()
    assert live(anywhere) == ["1", "2", "4"]
    assert anywhere.rows("id", "v") == [("1", "b"), ("2", "back"), ("3", "a"), ("4", "a")]


@pytest.mark.parametrize(
    "key", ["'é' || id", "md5(id::text)::uuid", "id::char(5)", "changed", "changed + time '10:00:00.5'"]
)
def test_other_keys_are_summed_alike_on_both_sides(project, erp, key):
    erp.query(f"create view coded as select {key} as code, 1 as shop, * from orders")
    connect(project, erp).source(
        {"sql": {"connection": "erp", "table": "coded"}}, key=["shop", "code"], cursor="changed"
    )
    project.load()
    project.load()
    assert not keys_were_read(project)
    erp.query("delete from orders where id = 2; insert into orders values (0, 'a', '2024-01-01')")
    project.load()
    assert live(project) == ["0", "1", "3", "4"]


def test_a_log_of_changes_gives_its_newest_versions_and_no_keys(project, erp):
    erp.query(
        "insert into orders values (1, 'b', '2025-03-01'), (1, 'c', '2025-02-01'), (2, 'd', '2025-01-09')"
    )
    connect(project, erp).source(ORDERS, key="id", cursor="changed").load()
    project.load()
    assert not keys_were_read(project)
    assert project.rows("id", "v") == [("1", "b"), ("2", "d"), ("3", "a"), ("4", "a")]


@pytest.mark.parametrize("cursor", [None, "changed", "v"])
def test_deleted_rows_may_be_removed_or_kept(anywhere, erp, cursor):
    tables = {
        one: {"from": ORDERS, "key": "id", "cursor": cursor, "deletes": one} for one in ("remove", "keep")
    }
    connect(anywhere, erp).sources(tables).load()
    erp.query("delete from orders where id in (2, 4)")
    anywhere.load()
    erp.query("delete from orders")
    assert "allow_empty" in anywhere.load(code=1).stdout
    assert anywhere.rows("id", table="remove") == ["1", "3"]
    assert anywhere.rows("id", table="keep") == ["1", "2", "3", "4"]
    marks = "select 1 from information_schema.columns where column_name = '_deleted_at'"
    assert anywhere.query(marks) == []


def test_a_bad_row_or_one_before_initial_is_not_taken_for_deleted(local, erp):
    erp.query("update orders set v = '1'")
    load = {"key": "id", "types": {"v": "integer"}, "bad_rows": "keep"}
    connect(local, erp).source(ORDERS, cursor="changed", **load).load()
    erp.query("update orders set v = 'x' where id = 4")
    local.source(ORDERS, cursor={"column": "changed", "initial": "2025-01-04"}, **load).load(flags=RELOAD)
    assert live(local) == ["1", "2", "3", "4"]


def test_the_sources_own_deleted_at_is_not_overwritten(local, erp):
    erp.query("alter table orders add _deleted_at timestamp default '2025-01-01'")
    connect(local, erp).source(ORDERS, key="id", deletes="keep").load()
    assert "deletes: keep" in local.source(ORDERS, key="id").refusal()
    local.query("alter table raw.items rename _deleted_at to _source_deleted_at")
    local.load()
    assert local.rows("_deleted_at", "_source_deleted_at") == [(None, "2025-01-01 00:00:00")] * 4


def test_settings_that_cannot_apply_are_refused(local):
    assert "only for a merge from `sql`" in local.source(key="id", deletes="mark").load(code=2).output
    assert "only for `from: files`" in local.script("", changed_files="append").load(code=2).output


def test_another_table_is_read_whole_and_deletes_nothing_of_the_first(project, erp):
    erp.query("create table later as select id + 3 as id, v, changed + 3 as changed from orders where id < 3")
    connect(project, erp).source(ORDERS, key="id", cursor="changed", deletes="remove").load()
    project.source(
        {"sql": {"connection": "erp", "table": "later"}}, key="id", cursor="changed", deletes="remove"
    ).load()
    assert "history read again: `from` has changed" in project.results()["shop.items"]["message"]
    assert project.rows("id") == list("12345")
    erp.query("delete from later where id = 4")
    project.load()
    assert project.rows("id") == list("1235")


def test_a_new_column_brings_the_history_only_if_old_rows_have_values(local, erp):
    connect(local, erp).source(ORDERS, key="id", cursor="changed", types={"currency": "text"}).load()
    erp.query("alter table orders add note text; insert into orders values (5, 'a', '2025-02-01', 'new')")
    local.load()
    assert "again" not in local.results()["shop.items"]["message"]
    erp.query("alter table orders add currency text default 'EUR'")
    local.load()
    assert "new column 'currency'" in local.results()["shop.items"]["message"]
    assert local.rows("currency") == ["EUR"] * 5


def test_without_a_key_reading_again_takes_a_reload(anywhere, erp):
    def query(where):
        return {"sql": {"connection": "erp", "query": f"select * from orders where {where}"}}

    connect(anywhere, erp).source(query("id > 1"), cursor="changed").load()
    assert "--reload" in anywhere.source(query("id <> 2"), cursor="changed").refusal()
    anywhere.load(flags=RELOAD)
    assert anywhere.rows("id") == list("1234")
    erp.query("alter table orders add currency text default 'EUR'")
    assert "--reload" in anywhere.refusal()
    anywhere.load(flags=RELOAD)
    anywhere.load()
    assert anywhere.rows("id", "currency") == [("1", "EUR"), ("2", None), ("3", "EUR"), ("4", "EUR")]


def test_settings_are_compared_before_they_are_filled_in(local):
    def command(*arguments, **load):
        return local.source({"command": ["cat", "landing/rows.jsonl", *arguments]}, key="id", **load)

    rows = [{"id": 1, "at": 1, "n": 2}, {"id": 2, "at": 2, "n": 1}]
    local.write({"empty": ""})
    command("{env: MORE}", cursor="at").load({"rows.jsonl": rows}, env={"MORE": "empty"})
    local.load(env={"MORE": "./empty"})
    assert local.counts()["older_rows"] == 1
    for cursor, reason in (("at", "`from` has changed"), ("n", "the cursor has changed")):
        command(cursor=cursor).load()
        assert reason in local.results()["shop.items"]["message"] and local.counts()["older_rows"] == 0


def test_versions_in_the_future_do_not_depend_on_the_order_of_reading(project):
    project.source(key="id", cursor="at").load({"a.csv": "id,at\n1,2205-01-01\n2,2205-01-03\n"})
    project.load({"b.csv": "id,at\n1,2025-01-01\n2,2205-01-01\n"})
    project.load({"b.csv": None}, RELOAD)
    assert project.rows("at") == ["2025-01-01", "2205-01-03"]


@pytest.mark.parametrize("kind", ["table", "query"])
def test_an_archive_does_not_undo_newer_versions(local, erp, kind):
    erp.query("create table archive as select id + 1 as id, 'old' as v, changed - 9 as changed from orders")
    for table in ("orders", "archive"):
        origin = {"connection": "erp", kind: table if kind == "table" else f"select * from {table}"}
        connect(local, erp).source({"sql": origin}, key="id", cursor="changed").load()
    assert local.rows("v") == ["a"] * 4 + ["old"]


def test_a_column_that_the_source_drops_doubles_no_row(project, erp):
    connect(project, erp).source(ORDERS, cursor="changed").load()
    erp.query("alter table orders drop v")
    project.load()
    assert project.rows("v") == ["a"] * 4


def test_a_reload_without_a_key_refuses_rows_whose_values_were_rewritten(anywhere, erp):
    connect(anywhere, erp).source(ORDERS, cursor="changed").load()
    erp.query("update orders set v = 'b' where id = 1")
    assert "add a `key`" in anywhere.refusal(flags=RELOAD)
    rewriting = {
        "sql": {"connection": "erp", "query": "select id, upper(v) as v, changed from orders where id = 4"}
    }
    assert "add a `key`" in anywhere.source(rewriting, cursor="changed").refusal(flags=RELOAD)
    anywhere.source(rewriting, cursor="changed", key="id").load(flags=RELOAD)
    assert anywhere.rows("v") == ["A", "a", "a", "a"]


def test_a_date_in_the_future_may_be_corrected_to_before_the_cursor(anywhere, erp):
    erp.query("update orders set changed = '2205-01-02' where id < 3")
    connect(anywhere, erp).source(ORDERS, key="id", cursor="changed").load()
    erp.query("delete from orders where id = 2")
    assert "again" not in anywhere.load().stdout
    erp.query("update orders set v = 'b', changed = '2025-01-02' where id = 1")
    anywhere.load()
    assert anywhere.rows("id", "v", "changed")[0] == ("1", "b", "2025-01-02")
