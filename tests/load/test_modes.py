"""Append, merge and replace, with the files and cursors that they remember."""

import datetime
import os


def test_append_takes_each_file_once(project):
    project.source(mode="append").load({"a.csv": "id\n1\n2\n"})
    os.utime(project.root / "landing/a.csv")
    project.load({"b.csv": "id\n3\n"})
    project.load({"b.csv": None})
    assert project.rows("id") == ["1", "2", "3"]
    assert project.query("select count(distinct _load_id), count(distinct _loaded_at) from raw.items") == [
        ("2", "2")
    ]


def test_loaded_at_is_utc_and_serves_freshness(project):
    freshness = {"error_after": {"count": 1, "period": "hour"}}
    project.sources({"items": {"from": {"files": "landing/*"}}}, config={"freshness": freshness})
    project.load({"a.csv": "id,_loaded_at,_LOAD_ID\n1,2001-01-01,x\n"}, env={"TZ": "America/Lima"})
    assert project.rows("_source_loaded_at", "_source_LOAD_ID") == [("2001-01-01", "x")]
    loaded_at = datetime.datetime.fromisoformat(project.rows("_loaded_at")[0] + "+00:00")
    assert abs(datetime.datetime.now(datetime.timezone.utc) - loaded_at) < datetime.timedelta(minutes=30)
    assert "PASS freshness of shop.items" in project.run("source freshness").stdout


def test_merge_keeps_the_last_row_and_leaves_unchanged_ones_alone(project):
    project.source(mode="merge", key=["shop", "id"])
    project.load(
        {"1.csv": "shop,id,price\na,1,10\na,2,\na,1,11\nb,1,30\n", "2.csv": "id,shop,price\n1,b,31\n"}
    )
    assert project.rows() == [("a", "1", "11"), ("a", "2", None), ("b", "1", "31")]
    before = project.rows("shop", "id", "_loaded_at", "_load_id")

    project.load({"3.csv": "shop,id,price\na,1,11\na,2,\nb,1,32\nc,1,40\n"})
    after = project.rows("shop", "id", "_loaded_at", "_load_id")
    assert [row[:3] for row in after[:2]] == [row[:3] for row in before[:2]]
    assert after[2][2] > before[2][2]
    assert (project.counts()["rows_affected"], project.counts()["repeated_rows"]) == (2, 2)

    project.load(flags="--reload -s source:shop")
    assert project.rows("shop", "id", "_loaded_at", "_load_id") == after


def test_a_null_key_loads_nothing(project):
    project.source(mode="merge", key="id").load({"1.csv": "id,name\n1,a\n"})
    assert "landing/2.csv:3: its key 'id' is NULL" in project.refusal({"2.csv": "id,name\n1,b\n,c\n"})
    assert project.rows() == [("1", "a")]
    project.load({"2.csv": "id,name\n1,b\n2,c\n"})
    assert project.rows() == [("1", "b"), ("2", "c")]


def test_replace_keeps_the_old_rows_unless_it_succeeds(project):
    project.source(mode="replace").load({"a.csv": "id\n1\n2\n"})
    project.query("create view raw.seen as select id from raw.items")
    project.load({"a.csv": "id,name\n3,c\n"})
    assert project.query("select * from raw.seen") == [("3",)]
    assert "a.csv:3" in project.refusal({"a.csv": "id,name\n4,d\n5,e,f\n"})
    assert "a.csv is now empty" in project.refusal({"a.csv": ""})
    assert "no file matches" in project.refusal({"a.csv": None})
    project.source(mode="replace", bad_rows="keep")
    assert "every row is bad" in project.refusal({"a.csv": "id,name\n4\n"})
    assert "allow_empty" in project.refusal({"a.csv": "id,name\n"})
    assert project.rows() == [("3", "c")]
    project.source(mode="replace", allow_empty=True).load()
    assert project.rows() == []


def test_an_append_cursor_loses_no_tie_and_repeats_no_row(project):
    project.script("print(open('rows.jsonl').read())", mode="append", cursor="at")
    first = '{"id": 1, "at": 9}\n{"id": 2, "at": 10}\n{"id": 2, "at": 10}\n{"id": 0, "at": null}\n'
    project.write({"rows.jsonl": first}).load()
    project.load()
    assert project.rows("id") == ["0", "1", "2", "2"]
    later = '{"id": 2, "at": 10, "new": 1}\n{"id": 3, "at": 10}\n{"id": 4, "at": 11}\n{"id": 5, "at": 8}\n'
    project.write({"rows.jsonl": first + later}).load()
    assert project.rows("id") == ["0", "1", "2", "2", "2", "3", "4"]
    assert project.counts()["older_rows"] == 2


def test_a_lookback_picks_up_late_rows(project):
    cursor = {"column": "at", "lookback": "3 days"}
    project.script("print(open('landing/rows.jsonl').read())", key="id", cursor=cursor)
    project.load({"rows.jsonl": [{"id": 1, "at": "2024-03-10 12:00:00"}]})
    project.load(
        {"rows.jsonl": [{"id": 2, "at": "2024-03-07 12:00:00"}, {"id": 3, "at": "2024-03-07 11:59:59"}]}
    )
    assert project.rows("id") == ["1", "2"]
    assert project.results()["shop.items"]["message"] == "1 row, 1 before the cursor"
    project.load(flags="--reload -s source:shop")
    assert project.rows("id") == ["1", "2", "3"]


def test_a_cursor_without_an_order_is_refused(local):
    local.source(cursor="day")
    assert "a.csv:2: its cursor 'day' is '31/01/2024'" in local.refusal({"a.csv": "day\n31/01/2024\n"})
    local.source(cursor={"column": "day", "lookback": "2 days"})
    assert "does not suit" in local.refusal({"a.csv": "day\n17\n"})
    assert "the cursor 'day' is not a column" in local.refusal({"a.csv": "dey\n17\n"})


def test_state_does_not_outlive_the_rows(project):
    project.source(cursor="id").load({"a.csv": "id\n1\n2\n"})
    for statement in ("drop table raw.items", "delete from raw.items"):
        project.query(statement)
        project.load()
        assert project.rows("id") == ["1", "2"]
    project.query("update raw._lauter_loads set format_version = 99")
    assert "format 99" in project.refusal()
