"""Keys that differ in the source stay apart, and equal ones meet again."""

import pytest


def test_codes_that_look_like_decimals_stay_apart(project):
    project.source(key="code").load({"a.csv": "code,v\n1.1,first\n1.10,tenth\n"})
    assert project.rows() == [("1.1", "first"), ("1.10", "tenth")]


def test_whole_keys_become_text_and_not_decimals(project):
    project.source(key="code").load({"a.csv": "code,v\n1,a\n"})
    assert "keys with a point" in project.refusal({"b.csv": "code,v\n1,b\n1.1,c\n1.10,d\n"})
    project.source(key="code", types={"code": "text"}).load()
    assert project.rows() == [("1", "b"), ("1.1", "c"), ("1.10", "d")]


@pytest.mark.parametrize(("kind", "key"), [("decimal(9,2)", "1"), ("timestamp", "2024-01-01T10:00:00")])
def test_a_key_that_has_lost_its_spelling_cannot_become_text(project, kind, key):
    project.source(key="code", types={"code": kind}).load({"a.csv": f"code,v\n{key},a\n"})
    project.source(key="code", types={"code": "text"})
    assert "drop the table" in project.refusal({"b.csv": f"code,v\n{key},b\n"})
    assert project.rows("v") == ["a"]


def test_a_bad_row_before_the_cursor_is_kept_once(project):
    project.source(key="id", cursor="at", bad_rows="keep").load({"a.csv": "id,at\n,1\n1,2\n"})
    project.load({"a.csv": "id,at\n,1\n1,2\n2,3\n"})
    assert project.rows("line", table="items__bad_rows") == ["2"]
    assert project.rows("id") == ["1", "2"]
