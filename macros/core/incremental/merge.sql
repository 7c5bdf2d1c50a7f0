{# Standard SQL `merge`. Users' predicates name its sides DBT_INTERNAL_SOURCE and DBT_INTERNAL_DEST. #}

{# `predicates` is an older name of the last argument. #}
{% macro get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) %}
  {% set merge = adapter.dispatch('get_merge_sql', 'dbt') %}
  {{ return(merge(target, source, unique_key, dest_columns, kwargs.get('predicates', incremental_predicates))) }}
{% endmacro %}

{% macro default__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {%- set updated = get_merge_update_columns(
      config.get('merge_update_columns'), config.get('merge_exclude_columns'), dest_columns) -%}
  {%- if unique_key and unique_key is string and not lauter_surveyed_keys().nullable -%}
    {%- set same_row = [get_merge_unique_key_match('DBT_INTERNAL_SOURCE.' ~ unique_key, 'DBT_INTERNAL_DEST.' ~ unique_key)] -%}
  {%- else -%}
    {%- set same_row = lauter_merge_key_conditions(unique_key) -%}
  {%- endif -%}
{{ lauter_sql_header() }}{{ lauter_merge_head(target, source) }}
on {{ lauter_all_of(normalize_incremental_predicates(incremental_predicates) + same_row) }}
{% if unique_key and updated -%}
when matched then update set {{ lauter_copy_assignments(updated) | join(', ') }}
{% endif -%}
when not matched then {{ lauter_merge_insert(dest_columns | map(attribute='quoted') | list) }}
{%- endmacro %}

{% macro default__get_insert_overwrite_merge_sql(target, source, dest_columns, predicates, include_sql_header) -%}
  {%- set limits = normalize_incremental_predicates(predicates) -%}
{{ lauter_sql_header() if include_sql_header }}{{ lauter_merge_head(target, source) }}
on false
when not matched by source{{ ' and ' ~ lauter_all_of(limits) if limits }} then delete
when not matched then {{ lauter_merge_insert(dest_columns | map(attribute='quoted') | list) }}
{%- endmacro %}

{% macro default__get_merge_unique_key_match(source_unique_key, target_unique_key) -%}
  {{ equals(source_unique_key, target_unique_key) | trim }}
{%- endmacro %}

{# The columns that a matched row takes from its new version. #}
{% macro default__get_merge_update_columns(merge_update_columns, merge_exclude_columns, dest_columns) %}
  {% set excluded = lauter_as_list(merge_exclude_columns) | map('lower') | list %}
  {% if merge_update_columns %}
    {% if excluded %}
      {% do exceptions.raise_compiler_error("set merge_update_columns or merge_exclude_columns, but not both") %}
    {% endif %}
    {{ return(lauter_as_list(merge_update_columns)) }}
  {% endif %}
  {% set kept = [] %}
  {% for column in dest_columns if column.name | lower not in excluded %}{% do kept.append(column.quoted) %}{% endfor %}
  {{ return(kept) }}
{% endmacro %}

{% macro lauter_merge_head(target, source) -%}
merge into {{ target }} as DBT_INTERNAL_DEST
using {{ source }} as DBT_INTERNAL_SOURCE
{%- endmacro %}

{% macro lauter_merge_insert(quoted_names) -%}
insert ({{ quoted_names | join(', ') }}) values (DBT_INTERNAL_SOURCE.{{ quoted_names | join(', DBT_INTERNAL_SOURCE.') }})
{% endmacro %}

{# Without a key no rows match, so all are inserted. #}
{% macro lauter_merge_key_conditions(key) %}
  {% set parts = lauter_key_parts(key) %}
  {{ return(lauter_same_key(parts, lauter_prefixed('DBT_INTERNAL_SOURCE.', parts), lauter_prefixed('DBT_INTERNAL_DEST.', parts))
            or ['1 = 0']) }}
{% endmacro %}

{% macro lauter_copy_assignments(names) %}
  {% set assignments = [] %}
  {% for name in names %}{% do assignments.append(name ~ ' = DBT_INTERNAL_SOURCE.' ~ name) %}{% endfor %}
  {{ return(assignments) }}
{% endmacro %}
