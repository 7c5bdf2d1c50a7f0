"""The T-SQL that lauter sends: sqlfluff must parse it, and it must have the right effect on the stand-in."""

import pytest

pytestmark = pytest.mark.heavy

INDEXES = (
    "select o.name, i.[definition] from sys.indexes as i "
    "inner join sys.objects as o on o.object_id = i.object_id"
)


def sent(project, part):
    return [" ".join(batch.split()) for (batch,) in project.requests("execute") if part in batch]


def test_ctes_may_stand_in_ephemeral_models_views_tests_and_snapshots(project):
    ephemeral = (
        "{{{{ config(materialized='ephemeral') }}}} with rows_in as (select {} as id) "
        "select rows_in.id from rows_in -- end"
    )
    both = (
        "with rows_in as (select * from {{ ref('one') }} union all select * from "
        "{{ ref('two') }}) select id from rows_in"
    )
    project.write(
        {
            "models/one.sql": ephemeral.format(1),
            "models/two.sql": ephemeral.format(2),
            "models/shown.sql": both,
            "models/kept.sql": "{{ config(materialized='table') }}" + both,
            "snapshots/s.sql": "{% snapshot s %}{{ config(unique_key='id', strategy='check', "
            "check_cols='all', hard_deletes='new_record') }}" + both + "{% endsnapshot %}",
            "tests/few.sql": "{{ config(limit=1, error_if='> 1', store_failures=true) }}" + both,
            "models/schema.yml": """
                unit_tests:
                  - name: adds
                    model: kept
                    given: [{input: ref('one'), format: sql, rows: select 5 as id},
                      {input: ref('two'), format: sql, rows: select 6 as id}]
                    expect: {rows: [{id: 5}, {id: 6}]}
                """,
        }
    )
    for _ in range(2):
        project.run("build")
    assert project.results()["few"]["failures"] == 1
    for name in ["shown", "kept", "s"]:
        assert project.query(f"select id from dbo.{name} order by id") == [(1,), (2,)]
    assert project.unparsable() == []


def test_contracts_indexes_comments_and_grants_reach_the_table(project):
    project.write(
        {
            "models/a.sql": "select cast('2024-01-02' as {{ dbt.type_timestamp() }}) as seen, 1 as id",
            "models/schema.yml": """
                models:
                  - name: a
                    description: It's a table
                    config:
                      materialized: table
                      as_columnstore: false
                      contract: {enforced: true}
                      persist_docs: {relation: true, columns: true}
                      grants: {select: [readers]}
                      indexes:
                        - {columns: [id], type: clustered, data_compression: page}
                        - {columns: [{column: seen, desc: true}], included_columns: [id], where: id > 0}
                      post_hook: "{{ create_nonclustered_index(['seen']) }}"
                    columns:
                      - {name: id, data_type: int, description: The key, constraints: [{type: not_null}]}
                      - {name: seen, data_type: timestamp}
                """,
        }
    )
    project.run("run")
    assert "id int not null, seen DATETIME2(6)" in sent(project, "create table")[0].replace("INT", "int")
    assert sorted(definition for _, definition in project.query(INDEXES)) == [
        'clustered ("id") with (data_compression = page)',
        'nonclustered ("seen" desc) include ("id") where id > 0',
        'nonclustered ("seen")',
    ]
    assert sent(project, 'grant select on "dbo"."a" to "readers"')
    project.run("docs generate")
    table = project.artifact("catalog.json")["nodes"]["model.test.a"]
    assert (table["metadata"]["comment"], table["columns"]["id"]["comment"]) == ("It's a table", "The key")
    assert table["columns"]["seen"]["type"] == "datetime2"
    assert project.unparsable() == []


def test_a_seed_keeps_characters_that_varchar_lacks(project):
    project.write({"seeds/s.csv": "plain,wide,flag\nabc,日本語,true\n"}).run("seed")
    assert '("plain" varchar(16), "wide" nvarchar(16), "flag" bit)' in sent(project, "create table")[0]
    assert project.query("select * from dbo.s") == [("abc", "日本語", True)]


def test_a_failed_post_hook_undoes_the_swap(project):
    project.write({"models/a.sql": "{{ config(materialized='table') }} select 1 as id"}).run("run")
    project.write(
        {"models/a.sql": "{{ config(materialized='table', post_hook='select nope') }} select 2 as id"}
    )
    project.run("run", code=1)
    assert project.query("select id from dbo.a") == [(1,)]


def test_an_audit_publishes_only_what_passes(project):
    project.write(
        {
            "models/a.sql": "{{ config(materialized='incremental', unique_key='id') }} select "
            "{{ var('id') }} as id, {{ var('v') }} as v",
            "models/schema.yml": "models: [{name: a, columns: [{name: v, data_tests: [unique]}]}]",
        }
    )
    for id, value, code in [(1, 1, 0), (2, 1, 1), (3, 3, 0)]:
        assert (
            "experimental"
            in project.run("build", "--audit", "--vars", f"{{id: {id}, v: {value}}}", code=code).output
        )
    assert project.query("select id from dbo.a order by id") == [(1,), (3,)]
    assert project.unparsable() == []


def test_cross_database_macros_parse(project):
    calls = """any_value('a'); bool_or('a > 1'); cast_bool_to_text('a'); concat(['a', 'b']);
      current_timestamp(); date(2024, 1, 2);
        date_trunc('month', 'a'); date_trunc('hour', 'a'); dateadd('day', 1, 'a'); datediff('a',
          'b', 'day'); hash('a');
        last_day('a', 'month'); length('a'); listagg('a', "','", 'order by a'); position('a',
          'b'); right('a', 1);
        safe_cast('a', dbt.type_string()); split_part('a', "'|'", -1); array_append('a', 1)"""
    fields = ", ".join(
        f"{{{{ dbt.{call.strip()} }}}} as c{place}" for place, call in enumerate(calls.split(";"))
    )
    project.write({"models/a.sql": f"select {fields} from t"}).run("compile")
    assert project.unparsable(project.read("target/compiled/test/models/a.sql")) == []
    assert project.query("select count(*) as n from ({{ dbt.generate_series(5) }}) as s") == [(5,)]


@pytest.mark.parametrize("prefix", ["sqlserver", "fabric"])
def test_a_shim_package_such_as_tsql_utils_is_found_by_dispatch(project, prefix):
    project.configure(dispatch=[{"macro_namespace": "utils", "search_order": ["tsql_utils", "utils"]}])
    for name, macros in {
        "utils": "{% macro pick() %}{{ adapter.dispatch('pick', 'utils')() }}{% endmacro "
        "%}{% macro default__pick() %}1{% endmacro %}",
        "tsql_utils": f"{{% macro {prefix}__pick() %}}2{{% endmacro %}}",
    }.items():
        project.write(
            {
                f"dbt_packages/{name}/dbt_project.yml": {"name": name},
                f"dbt_packages/{name}/macros/m.sql": macros,
            }
        )
    assert project.query("select {{ utils.pick() }} as picked") == [(2,)]


def test_a_config_that_hides_data_is_refused_and_not_passed_over(project):
    project.write(
        {"models/a.sql": "{{ config(materialized='table', masks={'id': 'default()'}) }} select 1 as id"}
    )
    assert "`masks`" in project.run("run", code=1).output


def test_a_flag_of_dbt_sqlserver_that_is_not_followed_is_named(project):
    flag = "dbt_sqlserver_use_default_schema_concat"
    project.write({"models/a.sql": "{{ config(schema='marts') }} select 1 as id"})
    assert flag not in project.run("run").output
    assert flag not in project.configure(flags={flag: True}).run("run").output
    assert flag in project.configure(flags={flag: False}).run("run").output
    assert project.query("select id from dbo_marts.a") == [(1,)]
