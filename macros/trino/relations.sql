{# Views, and changing, renaming and dropping relations. #}

{% macro trino__create_view_as(relation, sql) -%}
  {%- set security = config.get('view_security') or 'definer' -%}
  {%- if security | lower not in ['definer', 'invoker'] -%}
    {%- do exceptions.raise_compiler_error("view_security must be 'definer' or 'invoker', not '" ~ security ~ "'") -%}
  {%- endif -%}
  {%- if lauter_has_contract() %}{% do get_assert_columns_equivalent(sql) %}{% endif -%}
{{ lauter_sql_header() }}create or replace view {{ relation.render() }} security {{ security }} as
{{ sql }}
{% endmacro %}

{# A file metastore cannot rename a view to a name that a table has just left. So the query is checked, the old
   relation steps aside, and the view is created under its own name. #}
{% macro trino__get_replace_sql(existing_relation, target_relation, sql) %}
  {% if target_relation.is_table or existing_relation.type == target_relation.type %}
    {{ return(default__get_replace_sql(existing_relation, target_relation, sql)) }}
  {% endif %}
  {% do get_column_schema_from_query(sql, config.get('sql_header')) %}
  {% set create = get_create_sql(target_relation, sql) %}
  {% if not existing_relation.is_table %}{{ return(get_drop_sql(existing_relation) ~ ';\n' ~ create) }}{% endif %}
  {{ return([get_create_backup_sql(existing_relation), create, get_drop_backup_sql(existing_relation)] | join(';\n')) }}
{% endmacro %}

{% macro trino__get_replace_view_sql(relation, sql) %}{{ get_create_view_as_sql(relation, sql) }}{% endmacro %}

{% macro trino__get_create_materialized_view_as_sql(relation, sql) -%}
  {%- set grace_period = config.get('grace_period') -%}
{{ lauter_sql_header() }}create or replace materialized view {{ relation.render() }}
{{- ' grace period ' ~ grace_period if grace_period }}{{ lauter_table_options(false) }} as
{{ sql }}
{% endmacro %}

{% macro trino__get_replace_materialized_view_sql(relation, sql) -%}
{{ get_create_materialized_view_as_sql(relation, sql) }}
{%- endmacro %}

{% macro trino__refresh_materialized_view(relation) %}refresh materialized view {{ relation.render() }}{% endmacro %}

{# A refresh would give the rows of the old query, so a new one counts as a change. The server keeps a query in
   its own spelling, and spells ours in the same way for a view that lasts a moment. #}
{% macro trino__get_materialized_view_configuration_changes(existing_relation, new_config) %}
  {% set probe = make_intermediate_relation(existing_relation).incorporate(type='view') %}
  {% do run_query(lauter_sql_header() ~ 'create or replace view ' ~ probe.render() ~ ' as\n' ~ sql) %}
  {% set query -%}
select definition = (
  select view_definition from {{ probe.information_schema() }}.views
  where table_schema = {{ lauter_literal(probe.schema | lower) }} and table_name = {{ lauter_literal(probe.identifier | lower) }})
from system.metadata.materialized_views
where catalog_name = {{ lauter_literal(probe.database | lower) }} and schema_name = {{ lauter_literal(probe.schema | lower) }}
  and name = {{ lauter_literal(existing_relation.identifier | lower) }}
  {%- endset %}
  {% set is_same = run_query(query).columns[0].values() | first %}
  {% do run_query(get_drop_sql(probe)) %}
  {{ return(none if is_same else {'query': sql}) }}
{% endmacro %}

{% macro trino__get_alter_materialized_view_as_sql(relation, configuration_changes, sql, existing_relation, backup_relation, intermediate_relation) -%}
{{ get_create_materialized_view_as_sql(relation, sql) }}
{%- endmacro %}

{% macro trino__get_drop_sql(relation) -%}
drop {{ lauter_kind_of(relation) }} if exists {{ relation.render() }}
{%- endmacro %}

{% macro trino__truncate_relation(relation) %}
  {% do lauter_execute(('delete from ' if adapter.commits_atomically(relation) else 'truncate table ') ~ relation.render(), 'truncate_relation') %}
{% endmacro %}

{% macro trino__rename_relation(from_relation, to_relation) %}
  {% do lauter_execute('alter ' ~ lauter_kind_of(from_relation) ~ ' ' ~ from_relation.render() ~ ' rename to ' ~ to_relation.render(), 'rename_relation') %}
{% endmacro %}

{# A bare name would move the relation to the session's schema. #}
{% macro trino__get_rename_sql(relation, new_name) -%}
alter {{ lauter_kind_of(relation) }} {{ relation.render() }} rename to {{ relation.incorporate(path={'identifier': new_name}).render() }}
{%- endmacro %}

{% macro lauter_kind_of(relation) %}{{ (relation.type or 'table') | replace('_', ' ') }}{% endmacro %}

{% macro trino__alter_relation_add_remove_columns(relation, add_columns, remove_columns) %}
  {% do create_columns(relation, add_columns or []) %}
  {% for removed in remove_columns or [] %}
    {% do lauter_execute('alter table ' ~ relation.render() ~ ' drop column ' ~ removed.quoted) %}
  {% endfor %}
{% endmacro %}

{% macro trino__alter_column_type(relation, column_name, new_column_type) %}
  {% if execute %}{% do adapter.change_column_type(relation, column_name, new_column_type) %}{% endif %}
{% endmacro %}
