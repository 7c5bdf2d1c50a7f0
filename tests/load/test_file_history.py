"""Files that grow, move, are compressed, corrected and sent again."""

import gzip
import io
import json
import os

import pyarrow
import pyarrow.parquet
import pytest

RELOAD = "--reload -s source:shop"


def move(project, before, after):
    (project.root / "landing" / before).rename(project.root / "landing" / after)


def as_parquet(ids):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"id": ids}), file)
    return file.getvalue()


def as_csv(ids):
    return "id\n" + "".join(f"{one}\n" for one in ids)


FORMS = {
    "a.csv": as_csv,
    "no_last_break.csv": lambda ids: as_csv(ids).replace("\n", "\r\n").strip(),
    "a.csv.gz": lambda ids: gzip.compress(as_csv(ids).encode()),
    "a.jsonl": lambda ids: [{"id": one} for one in ids],
    "a.json": lambda ids: json.dumps([{"id": one} for one in ids]),
    "a.parquet": as_parquet,
}


def test_a_file_that_grew_adds_only_its_new_rows(anywhere):
    anywhere.source().load({name: form([1, 2]) for name, form in FORMS.items()})
    anywhere.load({name: form([1, 2, 2, 3]) for name, form in FORMS.items()})
    assert anywhere.rows("id") == sorted(["1", "2", "2", "3"] * len(FORMS))
    assert anywhere.counts()["rows_affected"] == 2 * len(FORMS)


@pytest.mark.parametrize("name", FORMS)
def test_any_other_change_stops_the_load(local, name):
    local.source().load({name: FORMS[name]([1, 2])})
    message = local.refusal({name: FORMS[name]([1, 23, 4]), "z.csv": "id\n9\n"})
    assert name in message and "changed_files" in message
    assert local.rows("id") == ["1", "2"]


def test_a_correction_swaps_the_rows_of_its_file(anywhere):
    anywhere.source(changed_files="replace").load({"a.csv": as_csv([1, 2]), "b.csv": as_csv([2])})
    anywhere.load({"a.csv": as_csv([1, 2, 3])})
    anywhere.load({"a.csv": as_csv([4]), "c.csv": as_csv([5])})
    assert anywhere.rows("id") == ["2", "4", "5"]
    assert anywhere.results()["shop.items"]["message"] == "2 rows, 3 replaced"
    anywhere.load({"a.csv": "id\n"})
    assert anywhere.rows("id") == ["2", "5"]


def test_a_correction_that_is_empty_does_not_wipe_its_rows(local):
    local.source(changed_files="replace").load({"a.csv": as_csv([1]), "b.csv": as_csv([2])})
    assert "allow_empty" in local.refusal({"a.csv": ""})
    assert "allow_empty" in local.refusal({"a.csv": "id\n", "b.csv": "id\n"})
    assert local.rows("id") == ["1", "2"]
    local.source(changed_files="replace", allow_empty=True).load()
    assert local.rows("id") == []


def test_a_reload_may_find_no_file_left(local):
    local.source().load({"a.csv": as_csv([1, 1])})
    local.source(key="id").load({"a.csv": None}, RELOAD)
    assert local.rows("id") == ["1"]


def test_each_version_may_be_a_delivery_which_a_reload_keeps(anywhere):
    anywhere.source(changed_files="append").load({"today.csv": as_csv([1, 2]), "once.csv": as_csv([9])})
    anywhere.load({"today.csv": as_csv([2, 3]), "once.csv": None})
    anywhere.load(flags=RELOAD)
    assert anywhere.rows("id") == ["1", "2", "2", "3", "9"]


def test_a_reload_reads_with_the_new_options_and_keeps_each_bad_row_once(project):
    project.source(bad_rows="keep").load({"a.csv": "id,v\n1,n/a\nbad\n"})
    project.load({"a.csv": "id,v\n1,n/a\nbad\n2,b\nworse\n"})
    assert project.rows("line", table="items__bad_rows") == ["3", "5"]
    project.source({"files": "landing/*", "options": {"nullstr": "n/a"}}, bad_rows="keep").load(flags=RELOAD)
    assert project.rows() == [("1", None), ("2", "b")]
    assert project.rows("line", table="items__bad_rows") == ["3", "5"]


def test_a_moved_file_is_not_loaded_again_but_a_copy_is(local):
    local.source({"files": "landing/**"}).load({"a.csv": as_csv([1]), "b.csv": as_csv([2])})
    local.load({"a.csv": None, "done/a.csv.gz": gzip.compress(b"id\n1\n"), "copy.csv": as_csv([2])})
    assert local.results()["shop.items"]["message"] == "1 row, 1 file moved or renamed and not loaded again"
    local.load({"b.csv": None, "done/b.csv": as_csv([2, 3]), "a.csv": as_csv([4])})
    local.source({"files": f"{local.root}/landing/**"}).load()
    assert local.rows("id") == ["1", "2", "2", "3", "4"]


def test_files_may_move_down_a_chain_of_names(local):
    local.source().load({"1.csv": as_csv([1]), "2.csv": as_csv([2])})
    move(local, "2.csv", "3.csv")
    move(local, "1.csv", "2.csv")
    local.load()
    assert local.rows("id") == ["1", "2"]


@pytest.mark.parametrize("options", [{"filename": True}, {"hive_partitioning": True}])
def test_it_is_no_move_if_a_column_comes_from_the_path(local, options):
    local.source({"files": "landing/*/*", "options": options}).load({"day=1/a.csv": as_csv([1])})
    move(local, "day=1", "day=2")
    local.load()
    assert local.rows("id") == ["1", "1"]


def test_a_file_keeps_its_rank(anywhere):
    anywhere.source(key="id").load({"9.csv": "id,v\n1,open\n2,opne\n3,open\n"})
    anywhere.load({"10.csv": "id,v\n1,paid\n3,open\n"})
    anywhere.load({"10.csv": None, "9.csv": "id,v\n1,open\n2,open\n3,void\n"})
    move(anywhere, "9.csv", "z.csv")
    anywhere.load(flags=RELOAD)
    assert anywhere.rows() == [("1", "paid"), ("2", "open"), ("3", "open")]
    anywhere.source(key="id", changed_files="append").load({"z.csv": "id,v\n1,void\n"})
    assert anywhere.rows("v") == ["open", "open", "void"]


def test_a_cursor_drops_no_row_of_a_file_and_doubles_none(anywhere):
    anywhere.source(cursor="id", changed_files="replace").load(
        {"a.csv": as_csv([5, 6, 6]), "b.csv": as_csv([6, 7])}
    )
    anywhere.load({"c.csv": as_csv([1, 5]), "b.csv": as_csv([6, 7, 7])})
    assert anywhere.rows("id") == ["1", "5", "6", "6", "7", "7"]
    # The other files still have 5 and 6.
    anywhere.load({"a.csv": as_csv([4])})
    assert anywhere.rows("id") == ["1", "4", "5", "6", "7", "7"]
    anywhere.load({"c.csv": None}, RELOAD)
    assert anywhere.rows("id") == ["1", "4", "5", "6", "7", "7"]


def test_a_key_that_is_added_needs_a_reload_and_then_leaves_one_row_for_each(anywhere):
    anywhere.source().load({"a.csv": "id,v\n1,a\n2,a\n2,b\n", "b.csv": "id,v\n1,c\n"})
    assert "--reload" in anywhere.source(key="id").refusal({"a.csv": None})
    anywhere.load(flags=RELOAD)
    assert anywhere.rows() == [("1", "c"), ("2", "b")]
    anywhere.source(key="code")
    assert "key is NULL" in anywhere.refusal({"b.csv": "id,code\n1,x\n"}, RELOAD)
    assert anywhere.rows("id") == ["1", "2"]


def test_a_link_to_nothing_is_an_error(local):
    local.source({"files": "landing/*/*.csv"}).load({"a/1.csv": as_csv([1])})
    for link in ("landing/a/2.csv", "landing/b"):
        (local.root / link).symlink_to("nowhere")
        assert f"{link} is a link to nothing" in local.refusal()
        (local.root / link).unlink()
    (local.root / "landing/a/notes.txt").symlink_to("nowhere")
    (local.root / "landing/a/.#1.csv").symlink_to("nowhere")
    local.load()


@pytest.mark.skipif(os.geteuid() == 0, reason="root can list any folder")
def test_a_folder_that_cannot_be_listed_is_an_error(local):
    local.source({"files": "landing/**/*.csv"}).load({"a/1.csv": as_csv([1]), "b/2.csv": as_csv([2])})
    (local.root / "landing/b").chmod(0)
    message = local.refusal()
    (local.root / "landing/b").chmod(0o700)
    assert "cannot list the folder landing/b" in message


def test_a_correction_may_come_compressed(local):
    local.source().load({"a.csv": as_csv([1, 2])})
    assert "changed_files" in local.refusal({"a.csv": None, "a.csv.gz": gzip.compress(b"id\n1\n3\n")})
    local.source(changed_files="replace").load()
    assert local.rows("id") == ["1", "3"]
    assert "moved" not in local.results()["shop.items"]["message"]


@pytest.mark.parametrize(
    ("load", "values"),
    [
        ({"key": "id"}, ["d"]),
        ({"changed_files": "append"}, list("abcd")),
        ({"changed_files": "replace"}, list("abcd")),
    ],
)
def test_files_that_rotate_or_swap_names(local, load, values):
    local.source(**load).load({"today.csv": "id,v\n1,a\n"})
    local.load({"z1.csv": "id,v\n1,a\n", "today.csv": "id,v\n1,b\n"})
    local.load({"z2.csv": "id,v\n1,a\n", "z1.csv": "id,v\n1,b\n1,c\n", "today.csv": "id,v\n1,d\n"})
    assert local.rows("v") == values
    local.load({"z2.csv": "id,v\n1,d\n", "today.csv": "id,v\n1,a\n"})
    assert local.rows("v") == values


def test_a_backup_beside_a_correction_is_not_taken_for_a_move(local):
    local.source().load({"a.csv": as_csv([1])})
    assert "changed_files" in local.refusal({"a.csv": as_csv([2]), "backup.csv": as_csv([1])})


def test_overlapping_files_may_differ_in_their_names_and_columns(anywhere):
    anywhere.source({"files": "landing/*", "options": {"filename": True}}, cursor="id")
    anywhere.load({"a.csv": "id,old\n1,a\n2,a\n"})
    anywhere.load({"b.csv": "id,old,new\n2,a,x\n3,a,x\n"})
    anywhere.load({"c.csv": "id,new\n3,x\n4,x\n"})
    assert anywhere.rows("id") == list("1234")
    anywhere.load(flags=RELOAD)
    assert anywhere.rows("id") == list("1234")


def test_json_records_with_other_keys_are_other_rows(local):
    local.source(cursor="at").load({"a.jsonl": [{"at": 1, "click": 1}], "b.jsonl": [{"at": 1, "view": 1}]})
    assert local.rows("at") == ["1", "1"]


def test_a_document_whose_old_rows_gain_values_has_not_just_grown(local):
    local.source().load({"a.json": '[{"id": 1}]', "b.json": "[]"})
    assert "a.json" in local.refusal({"a.json": '[{"id": 1, "v": 5}, {"id": 2}]', "b.json": '[{"id": 3}]'})


def test_a_reload_does_not_double_rows_that_came_from_no_file(anywhere):
    anywhere.query("create schema raw; create table raw.items as select 1::bigint as id union all select 9")
    anywhere.source().write({"landing/a.csv": as_csv([1, 2]), "landing/b.csv": as_csv([1, 2])})
    for _ in range(2):
        anywhere.load(flags=RELOAD + " --take-over")
        assert anywhere.rows("id") == list("11229")


def test_a_reload_after_a_merge_has_become_an_append(local):
    local.source(key="id").load({"a.csv": as_csv([1, 2])})
    local.load({"a.csv": as_csv([2, 1, 3])})
    local.source().load(flags=RELOAD)
    assert local.rows("id") == list("123")


def test_replace_keeps_the_rows_of_an_emptied_file_or_a_missing_folder(local):
    files = {"files": ["landing/*.csv", "landing/share/*.csv", "landing/never/*.csv"]}
    local.source(files, mode="replace").load(
        {"a.csv": as_csv([1]), "b.csv": as_csv([2]), "share/c.csv": as_csv([3])}
    )
    assert "b.csv is now empty" in local.refusal({"b.csv": ""})
    move(local, "share", "away")
    assert "landing/share/*.csv" in local.refusal({"b.csv": None})
    assert local.rows("id") == list("123")
    (local.root / "landing/share").mkdir()
    local.load()
    assert local.rows("id") == ["1"]
