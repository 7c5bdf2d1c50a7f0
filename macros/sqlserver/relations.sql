{# Creating, renaming and dropping tables and views. The connection moves nested CTEs to the start of their
   statement, so a query may stand in parentheses; only one inside a string needs `adapter.hoist_ctes`. #}

{% macro lauter_text(text) -%}
  N{{ lauter_literal(text | string | replace('\\\n', '\\\\\n\n')) }}
{%- endmacro %}

{# For a statement that must be alone in its batch, or that knows only the current database. #}
{% macro lauter_exec_in(database, sql) -%}
  {%- set call = 'exec(' ~ lauter_text(sql) ~ ')' -%}
  {%- set is_current = not database or database | lower == target.database | lower -%}
  {{ call if is_current else 'exec(' ~ lauter_text(get_use_database_sql(database) ~ ' ' ~ call) ~ ')' }};
{%- endmacro %}

{% macro get_use_database_sql(database) %}use {{ adapter.quote(database | replace('"', '')) }};{% endmacro %}

{# Leaving out `masks` or `denies` would show data that the project hides. #}
{% macro lauter_refuse_missing_configs() %}
  {% for key in ['masks', 'denies', 'query_options', 'query_options_raw', 'auto_provision_aad_principals'] if config.get(key) %}
    {% do lauter_unsupported('the config `' ~ key ~ '` in lauter') %}
  {% endfor %}
  {% for key, usual in [('table_refresh_method', 'rename'), ('full_refresh_build', 'heap_then_index')] if (config.get(key) or usual) != usual %}
    {% do lauter_unsupported('`' ~ key ~ ': ' ~ config.get(key) ~ '` in lauter') %}
  {% endfor %}
  {% for column in (model.columns or {}).values() if column.get('masked_with') %}
    {% do lauter_unsupported("a column's `masked_with` in lauter") %}
  {% endfor %}
{% endmacro %}

{# The union keeps a column from inheriting `identity`, which would refuse later rows. #}
{% macro lauter_select_into_sql(relation, query) -%}
with dbt_model_rows as (
{{ query }}
)
select * into {{ relation.render() }} from dbt_model_rows
union all select * from dbt_model_rows where 1 = 0;
{%- endmacro %}

{# A temporary table is an ordinary one beside its model, as in dbt. Its transaction hides it. #}
{% macro sqlserver__create_table_as(temporary, relation, sql) -%}
  {%- do lauter_refuse_missing_configs() -%}
  {%- set is_columnstore = not temporary and config.get('as_columnstore') is not false -%}
  {{- config.get('sql_header') ~ '\n;\n' if config.get('sql_header') -}}
  {%- if temporary -%}
drop table if exists {{ relation.render() }};
{{ lauter_select_into_sql(relation, sql) }}
  {%- elif lauter_has_contract() -%}
    {%- do get_assert_columns_equivalent(sql) -%}
    {%- set columns = adapter.render_raw_columns_constraints(model['columns']) | join(',\n  ') -%}
create table {{ relation.render() }} (
  {{ columns | replace(' primary key', ' primary key nonclustered') if is_columnstore else columns }}
);
insert into {{ relation.render() }} with (tablock) ({{ adapter.dispatch('get_column_names', 'dbt')() }})
{{ get_select_subquery(sql) }};
  {%- else -%}
{{ lauter_select_into_sql(relation, sql) }}
  {%- endif %}
{{ sqlserver__create_clustered_columnstore_index(relation) if is_columnstore }}
{%- endmacro %}

{% macro lauter_view_sql(relation, query) -%}
  {{ lauter_exec_in(relation.database, 'create or alter view ' ~ relation.include(database=false).render() ~ ' as\n' ~ adapter.hoist_ctes(query)) }}
{%- endmacro %}

{% macro sqlserver__create_view_as(relation, sql) -%}
  {%- do lauter_refuse_missing_configs() -%}
  {%- if lauter_has_contract() %}{% do get_assert_columns_equivalent(sql) %}{% endif -%}
{{ lauter_sql_header() }}{{ lauter_view_sql(relation, sql) }}
{%- endmacro %}

{% macro sqlserver__get_replace_view_sql(relation, sql) %}{{ create_view_as(relation, sql) }}{% endmacro %}

{# A renamed view would keep its old name in its definition, so it is altered where it stands. #}
{% materialization view, adapter='sqlserver' %}
  {% set view = this.incorporate(type='view') %}
  {% set existing = load_cached_relation(view) %}
  {% do lauter_run_pre_hooks() %}
  {% if existing is not none and not existing.is_view %}
    {% do lauter_begin() %}
    {% do adapter.drop_relation(existing) %}
  {% endif %}
  {% do lauter_execute(get_create_view_as_sql(view, sql), 'main') %}
  {% do lauter_annotate(view, existing) %}
  {{ return(lauter_finish(view)) }}
{% endmaterialization %}

{% macro sqlserver__rename_relation(from_relation, to_relation) %}
  {% do lauter_execute(get_rename_sql(from_relation, to_relation.identifier), 'rename_relation') %}
{% endmacro %}

{% macro sqlserver__get_rename_sql(relation, new_name) -%}
  exec {{ lauter_sys(relation.database) }}.sp_rename {{ lauter_text(relation.include(database=false).render()) }}, {{ lauter_text(new_name) }}
{%- endmacro %}

{% macro sqlserver__drop_table(relation) %}drop table if exists {{ relation.render() }}{% endmacro %}

{% macro sqlserver__drop_view(relation) -%}
  {{ lauter_exec_in(relation.database, 'drop view if exists ' ~ relation.include(database=false).render()) }}
{%- endmacro %}

{% macro sqlserver__lauter_side_relation_sql(relation, type, query) %}
  {{ return(lauter_view_sql(relation, query) if type == 'view' else lauter_select_into_sql(relation, query)) }}
{% endmacro %}

{% macro sqlserver__lauter_table_identity(table) %}
  {{ return(run_query('select object_id(' ~ lauter_text(table.render()) ~ ') as id').rows[0][0]) }}
{% endmacro %}

{% macro sqlserver__lauter_claim(names, holder) %}
  {% do log("lauter's SQL Server engine is experimental, and takes no lock against other runs: keep them off these models", info=true) %}
  {% do lauter_warn_of_adapter_flags() %}
  {{ return(none) }}
{% endmacro %}

{# lauter always does what dbt-sqlserver 1.12 does by default. #}
{% macro lauter_warn_of_adapter_flags() %}
  {% set chosen = adapter.config.flags or {} %}
  {% for name, usual, hint in [
      ('dbt_sqlserver_use_default_schema_concat', true, "custom schemas follow the target's; override generate_schema_name to have them stand alone"),
      ('dbt_sqlserver_use_native_string_types', true, "type_string() is varchar(max); override sqlserver__type_string for another type"),
      ('dbt_sqlserver_enable_safe_type_expansion', false, "only text is widened; on_schema_change: sync_all_columns changes other types"),
  ] if chosen.get(name, usual) != usual %}
    {% do exceptions.lauter_warn('UnsupportedProperty', 'unsupported', "lauter does not act on the flag `" ~ name ~ "`", hint) %}
  {% endfor %}
{% endmacro %}

{% macro sqlserver__lauter_search_path(output) %}{{ return(['dbo']) }}{% endmacro %}
