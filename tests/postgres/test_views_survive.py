"""Rebuilding a relation keeps the views on it."""

import pytest

ANALYSTS_VIEW = "create view reports.theirs as select id, label from main.base"


@pytest.fixture
def base(project):
    """The table `base` is built, and the analyst may read it."""
    project.table("base", "select 1 as id, 'old' as label").run("run")
    project.query("grant select on main.base to analyst")
    return project


def test_a_chain_and_a_hand_made_view_read_the_new_rows(base):
    base.write({"models/middle.sql": "select * from {{ ref('base') }}"})
    base.table("last", "select * from {{ ref('middle') }}").run("run")
    base.query("create view main.by_hand as select label from main.base")

    base.table("base", "select 2 as id, 'new' as label").run("run --select base last")

    assert base.relations() == {"base": "r", "middle": "v", "last": "r", "by_hand": "v"}
    for name in ("middle", "last", "by_hand"):
        assert base.column(f"select label from main.{name}") == ["new"]


@pytest.mark.parametrize("new_id", ["2", "2::bigint"], ids=["same type", "another type"])
def test_nested_views_keep_their_properties(base, new_id):
    base.query("""
        create view main."Inner" with (security_barrier) as select id, label from main.base;
        create materialized view main.stored as select * from main."Inner";
        create unique index stored_id on main.stored (id);
        create view main.top as select id from main.stored;
        create materialized view main.unfilled as select id from main.base with no data;
        comment on view main."Inner" is 'it''s inner';
        comment on materialized view main.stored is 'stored';
        comment on column main.top.id is 'the id';
        grant select on main.stored to analyst with grant option;
        grant select (id) on main."Inner" to public;
        alter default privileges grant select on tables to viewer""")
    properties = """
        select relname, reloptions, relispopulated, obj_description(oid), col_description(oid, 1),
          coalesce(relacl, acldefault('r', relowner)),
          (select attacl from pg_attribute where attrelid = pg_class.oid and attnum = 1)
        from pg_class where relnamespace = 'main'::regnamespace and relname <> 'base' order by 1"""
    before = base.query(properties)

    base.table("base", f"select {new_id} as id, 'new' as label").run("run")

    assert base.column("select id from main.top") == ["2"]
    assert base.query(properties) == before


@pytest.mark.parametrize("kind", ["view", "materialized_view", "incremental"])
def test_views_outlive_every_kind_of_relation(base, kind):
    base.query("create view main.by_hand as select label from main.base")
    for label in ("second", "third"):
        base.table("base", f"select '{label}'::text as label", materialized=kind).run("run --full-refresh")
        assert base.column("select label from main.by_hand") == [label]
    assert len(base.relations()) == 2


def test_views_outlive_a_seed(project):
    project.write({"seeds/people.csv": "id\n1\n"}).run("seed")
    project.query("create materialized view main.by_hand as select id from main.people")
    project.write({"seeds/people.csv": "id,name\n2,Ada\n"}).run("seed --full-refresh")
    assert project.column("select id from main.by_hand") == ["2"]
    assert project.relations() == {"people": "r", "by_hand": "m"}


def test_a_refreshed_seed_keeps_the_projects_views(project):
    query = "select id from {{ ref('people') }}"
    project.write({"seeds/people.csv": "id\n1\n", "models/unread.sql": query, "models/wanted.sql": query})
    project.run("build")
    project.query("create view main.by_hand as select id from main.wanted")
    project.run("seed --full-refresh")
    assert project.relations() == {"people": "r", "wanted": "v", "by_hand": "v", "unread": "v"}


def test_views_outlive_changes_to_an_incremental_models_columns(project):
    config = {"materialized": "incremental", "on_schema_change": "sync_all_columns"}
    project.table("base", "select 1 as id, 'a'::varchar(1) as label, 0 as gone", **config).run("run")
    project.query("create view main.kept as select id, label from main.base")
    project.query("create view main.broken as select gone from main.base")

    run = project.table("base", "select 2::bigint as id, 'bbb'::varchar(3) as label", **config).run("run")

    assert project.query("select * from main.kept order by id") == [("1", "a"), ("2", "bbb")]
    assert 'dropped the view "main"."broken"' in run.output


def test_our_broken_view_is_dropped_and_saved(base):
    base.query("""
        create view main.broken as select label from main.base;
        comment on view main.broken is 'precious';
        create view main.above as select * from main.broken;
        create view main.fine as select id from main.base""")

    run = base.table("base", "select 2 as id").run("run --warn-error")

    assert base.relations() == {"base": "r", "fine": "v"}
    assert "target/dropped_views/main.broken.sql" in run.output
    base.table("base", "select 3 as id, 'back' as label").run("run")
    base.query(
        base.read("target/dropped_views/main.broken.sql") + base.read("target/dropped_views/main.above.sql")
    )
    assert base.query("select label, obj_description('main.broken'::regclass) from main.above") == [
        ("back", "precious")
    ]


def test_a_dropped_view_of_the_project_is_built_again(base):
    base.write({"models/middle.sql": "select * from {{ ref('base') }}"}).run("run")
    base.table("base", "select 2 as renamed").run("run")
    assert base.column("select renamed from main.middle") == ["2"]


def test_a_view_that_is_lost_through_a_function_is_reported(base):
    base.query("""
        create function main.rows() returns setof main.base language sql as 'select * from main.base';
        create view main.indirect as select id from main.rows()""")
    assert 'dropped the view "main"."indirect"' in base.run("run").output


@pytest.mark.parametrize("user", ["builder", "postgres"])
def test_another_roles_view_reads_the_new_rows(base, user):
    base.query(ANALYSTS_VIEW, user="analyst")
    base.profile(user=user)
    for label in ("new", "newer"):
        sql = f"select 2 as id, '{label}' as label, true as added"
        base.table("base", sql, indexes=[{"columns": ["id"]}]).run("run")
        assert base.column("select label from reports.theirs", user="analyst") == [label]
    assert base.column("select added from main.base", user=user) == ["t"]
    assert base.column("select count(*) from pg_indexes where schemaname = 'main'") == ["1"]
    assert base.relations() == {"base": "r", "theirs": "v"}


def test_another_roles_view_outlives_our_view(base):
    base.table("base", "select 1 as id, 'old' as label", materialized="view").run("run")
    base.query("grant select on main.base to analyst")
    base.query(ANALYSTS_VIEW, user="analyst")
    base.table("base", "select 2 as id, 'new' as label", materialized="view").run("run")
    assert base.column("select label from reports.theirs", user="analyst") == ["new"]


@pytest.mark.parametrize("user", ["builder", "postgres"])
def test_the_grants_config_has_the_last_word(base, user):
    base.query(ANALYSTS_VIEW, user="analyst")
    base.profile(user=user).table("base", "select 2 as id, 'new' as label", grants={"select": ["viewer"]})
    base.run("run")
    may_read = (
        "select has_table_privilege(name, 'main.base', 'select') from unnest('{analyst,viewer}'::name[]) name"
    )
    assert base.column(may_read) == ["f", "t"]


def test_another_roles_materialized_view_is_said_to_be_stale(base):
    base.query("create materialized view reports.theirs as select label from main.base", user="analyst")
    assert "until analyst refreshes it" in base.run("run").output
    assert base.relations() == {"base": "r", "theirs": "m"}


@pytest.mark.parametrize(
    ("user", "command", "variables"),
    [("builder", "run --cascade", {}), ("postgres", "run", {"LAUTER_CASCADE": "true"})],
)
def test_breaking_another_roles_view_needs_cascade(base, user, command, variables):
    base.query(ANALYSTS_VIEW, user="analyst")
    base.query("create view main.ours as select label from main.base")
    base.profile(user=user).table("base", "select 2 as id")

    assert '"reports"."theirs", owned by analyst' in base.run("run", code=1).output
    assert base.relations() == {"base": "r", "theirs": "v", "ours": "v"}
    assert base.column("select label from reports.theirs", user="analyst") == ["old"]

    base.run("run", code=1, env={"DBT_CASCADE": "true"})
    base.run(command, env=variables)
    assert base.relations() == {"base": "r"}
    assert "owner to analyst" in base.read("target/dropped_views/reports.theirs.sql")


def test_a_failing_post_hook_undoes_the_swap(base):
    base.query("create view main.by_hand as select label from main.base")
    base.table("base", "select 2 as id, 'new' as label", post_hook="select 1 / 0").run("run", code=1)
    assert base.column("select label from main.by_hand") == ["old"]
    assert base.relations() == {"base": "r", "by_hand": "v"}
