"""Tables and state as the first release left them, when rows were not traced to their files."""

from pathlib import Path

import pytest

RELOAD = "--reload -s source:shop.{}"
# export_10.csv came in a second load. The state has the digest of these very bytes of the packed file.
FILES = {
    "landing/export_9.csv": "id,v\n1,open\n2,opne\n",
    "landing/old.csv.gz": bytes.fromhex(
        "1f8b0800000000000203cb4cd129e332d629484cce4e4de102005593bc2a0e000000"
    ),
    "landing/export_10.csv": "id,v\n1,paid\n",
}
APPENDED = [("1", "open"), ("1", "paid"), ("2", "opne"), ("3", "packed")]
MERGED = APPENDED[1:]


@pytest.fixture
def old(anywhere):
    anywhere.query(Path(__file__).with_name("state_version_1.sql").read_text())
    return anywhere.write(FILES)


def declare(project, table, **load):
    return project.sources({table: {"from": {"files": "landing/*"}, **load}})


def test_known_files_are_not_loaded_again_and_new_ones_are(old):
    old.sources(
        {
            "appended": {"from": {"files": "landing/*"}},
            "merged": {"from": {"files": "landing/*"}, "key": "id"},
        }
    )
    old.query("create view raw.seen as select * from raw.appended")
    old.load({"new.csv": "id,v\n2,open\n", "export_10.csv": "id,v\n1,paid\n4,open\n"})
    old.load({"old.csv.gz": None, "unpacked.csv": "id,v\n3,packed\n"})
    assert old.rows(table="appended") == sorted([*APPENDED, ("2", "open"), ("4", "open")])
    assert old.rows(table="merged") == [("1", "paid"), ("2", "open"), ("3", "packed"), ("4", "open")]
    assert {len(row) for row in old.query("select * from raw.seen union all select * from raw.appended")} == {
        4
    }
    assert (
        old.query("select format_version from raw._lauter_loads where table_name <> 'mirrored'")
        == [("2",)] * 2
    )


def test_only_a_traced_file_can_be_replaced(old):
    declare(old, "appended", changed_files="replace").load({"new.csv": "id,v\n4,a\n"})
    old.load({"new.csv": "id,v\n4,b\n"})
    output = old.load({"export_9.csv": "id,v\n1,open\n2,open\n"}, code=1).stdout
    assert "cannot tell which rows came from landing/export_9.csv" in output
    assert old.rows(table="appended") == [*APPENDED, ("4", "b")]


def test_a_reload_traces_the_rows_if_the_files_have_them_all(old):
    declare(old, "appended", changed_files="replace")
    assert (
        "cannot tell which rows" in old.load({"old.csv.gz": None}, RELOAD.format("appended"), code=1).stdout
    )
    old.write(FILES).load(flags=RELOAD.format("appended"))
    assert old.rows(table="appended") == APPENDED
    old.load({"export_9.csv": "id,v\n2,open\n"})
    assert old.rows(table="appended") == [("1", "paid"), ("2", "open"), ("3", "packed")]


def test_an_old_file_does_not_undo_a_later_one(old):
    declare(old, "merged", key="id").load(flags=RELOAD.format("merged"))
    assert old.rows(table="merged") == MERGED
    old.load({"export_9.csv": "id,v\n1,open\n2,open\n"})
    assert old.rows("v", table="merged") == ["open", "packed", "paid"]
    assert (
        "later file that is gone"
        in old.load({"export_10.csv": None, "export_9.csv": "id,v\n1,void\n"}, code=1).stdout
    )
    assert old.rows("v", table="merged") == ["open", "packed", "paid"]


def test_a_key_can_be_added(old):
    declare(old, "appended", key="id").load(flags=RELOAD.format("appended"))
    assert old.rows(table="appended") == MERGED


def test_a_cursor_that_was_in_the_future_starts_again(old):
    old.query("create schema erp; create table erp.orders (id integer, changed date)")
    old.query("insert into erp.orders values (2, '2205-01-01'), (3, '2025-06-01')")
    origin = {"sql": {"connection": "dev", "table": "erp.orders"}}
    old.sources({"mirrored": {"from": origin, "key": "id", "cursor": "changed"}})
    assert "the cursor was in the future" in old.load().stdout
    assert old.query("select id from raw.mirrored where _deleted_at is null order by id") == [("2",), ("3",)]
    assert old.rows("id", table="mirrored") == ["1", "2", "3"]


def test_a_new_file_does_not_vouch_for_the_rows_of_one_that_is_gone(old):
    declare(old, "appended").load({"new.csv": "v,id\npacked,3\n"})
    old.load({"old.csv.gz": None}, RELOAD.format("appended"), code=1)
    assert old.rows(table="appended") == [*APPENDED, ("3", "packed")]
