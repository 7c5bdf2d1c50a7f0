{# Creating, dropping and renaming relations. #}

{% macro duckdb__create_table_as(temporary, relation, compiled_code, language='sql') -%}
  {%- if language == 'python' -%}
    {{ return(py_write_table(temporary=temporary, relation=relation, compiled_code=compiled_code)) }}
  {%- elif language != 'sql' -%}
    {%- do lauter_unsupported("models written in '" ~ language ~ "'") -%}
  {%- endif -%}
  {{ lauter_prepare_query(compiled_code) }}
  {%- if temporary or not lauter_has_contract() -%}
    {{ lauter_create_as_sql(lauter_table_clause(temporary, relation), compiled_code) }}
  {%- else -%}
create table {{ relation.render() }} {{ get_table_columns_and_constraints() }} ;
insert into {{ relation.render() }} {{ get_column_names() }} (
{{ get_select_subquery(compiled_code) }}
);
  {%- endif -%}
{%- endmacro %}

{% macro duckdb__create_view_as(relation, sql) -%}
  {{ lauter_prepare_query(sql) }}{{ lauter_create_as_sql('view ' ~ relation.render(), sql) }}
{%- endmacro %}

{% macro lauter_create_as_sql(what, query) -%}
create {{ what }} as (
{{ query }}
);
{%- endmacro %}

{# Checks the contract, and gives the header that has yet to run. A query may need its header in
   order to be described, and `describe` takes one statement, so with a contract it runs first. #}
{% macro lauter_prepare_query(query) %}
  {% set header = lauter_sql_header() %}
  {% if not lauter_has_contract() %}{{ return(header) }}{% endif %}
  {% if header %}{% do lauter_execute(header) %}{% endif %}
  {% do get_assert_columns_equivalent(query) %}
  {{ return('') }}
{% endmacro %}

{% macro duckdb__get_assert_columns_equivalent(sql) -%}
  {%- do lauter_check_contract(sql, none) if config.get('sql_header') else default__get_assert_columns_equivalent(sql) -%}
{%- endmacro %}

{% macro get_column_names() %}({{ adapter.dispatch('get_column_names', 'dbt')() }}){% endmacro %}

{% macro duckdb__lauter_model_table_sql(temporary, relation, code, language) %}
  {{ return(create_table_as(temporary, relation, code, language)) }}
{% endmacro %}

{# `create or replace` is atomic, may read the table that it replaces, and drops its indexes. #}
{% macro duckdb__lauter_single_statement_sql(ddl, relation, code, replaced) %}
  {% if ddl != lauter_create_as_sql(relation.type ~ ' ' ~ relation.render(), code) %}{{ return(none) }}{% endif %}
  {% if replaced is none %}{{ return(ddl) }}{% endif %}
  {{ return(lauter_create_as_sql('or replace ' ~ replaced.type ~ ' ' ~ replaced.render(), code)) }}
{% endmacro %}

{% macro duckdb__make_temp_relation(base_relation, suffix) %}
  {% set name = base_relation.identifier ~ suffix ~ py_current_timestring() %}
  {{ return(base_relation.incorporate(path={'database': none, 'schema': none, 'identifier': name})) }}
{% endmacro %}

{# DuckLake has no `cascade`. #}
{% macro duckdb__drop_relation(relation) -%}
  {%- call statement('drop_relation', auto_begin=false) -%}
    drop {{ relation.type }} if exists {{ relation.render() }}{{ ' cascade' if not adapter.is_ducklake(relation) }}
  {%- endcall -%}
{%- endmacro %}

{% macro duckdb__rename_relation(from_relation, to_relation) -%}
  {%- set kind = to_relation.type or from_relation.type or 'table' -%}
  {%- do lauter_execute(lauter_rename_sql(kind, from_relation, to_relation.identifier), 'rename_relation') -%}
{%- endmacro %}

{% macro duckdb__apply_grants(relation, grant_config, should_revoke=True) -%}
  {%- if grant_config %}{% do adapter.warn_once('DuckDB has no users, so `grants` has no effect') %}{% endif -%}
{%- endmacro %}

{% macro duckdb__lauter_search_path(output) %}
  {% set path = output.settings.get('search_path') or output.settings.get('schema') or '' %}
  {{ return((path.replace('"', '').split(',') | map('trim') | select | list) + ['main']) }}
{% endmacro %}
