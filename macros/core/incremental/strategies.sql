{# Incremental strategies. The strategy `x` is the macro `get_incremental_x_sql`: it gives the SQL that
   moves the rows of `temp_relation` into `target_relation`. #}

{% macro default__get_incremental_default_sql(arg_dict) %}
  {{ return(get_incremental_append_sql(arg_dict)) }}
{% endmacro %}

{% macro default__get_incremental_append_sql(arg_dict) %}
  {{ return(get_insert_into_sql(arg_dict.target_relation, arg_dict.temp_relation, arg_dict.dest_columns)) }}
{% endmacro %}

{% macro default__get_incremental_delete_insert_sql(arg_dict) %}
  {{ return(lauter_apply_keyed(get_delete_insert_merge_sql, arg_dict)) }}
{% endmacro %}

{% macro default__get_incremental_merge_sql(arg_dict) %}
  {{ return(lauter_apply_keyed(get_merge_sql, arg_dict)) }}
{% endmacro %}

{% macro default__get_incremental_insert_overwrite_sql(arg_dict) %}
  {% set plan = arg_dict %}
  {{ return(get_insert_overwrite_merge_sql(
      plan.target_relation, plan.temp_relation, plan.dest_columns, plan.incremental_predicates)) }}
{% endmacro %}

{% macro default__get_incremental_microbatch_sql(arg_dict) %}
  {% do lauter_unsupported('the microbatch strategy') %}
{% endmacro %}

{% macro lauter_apply_keyed(make_sql, plan) %}
  {{ return(make_sql(
      plan.target_relation, plan.temp_relation, plan.unique_key, plan.dest_columns, plan.get('incremental_predicates'))) }}
{% endmacro %}

{% macro get_insert_into_sql(target_relation, temp_relation, dest_columns) -%}
  {%- set names = get_quoted_csv(get_list_of_column_names(dest_columns)) -%}
insert into {{ target_relation }} ({{ names }})
select {{ names }} from {{ temp_relation }}
{% endmacro %}

{% macro default__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) -%}
  {%- set key = lauter_as_list(unique_key) | join(', ') -%}
  {%- if key -%}
    {%- set is_resent = lauter_key_is_in(lauter_key_parts(unique_key), source) if lauter_surveyed_keys().nullable
        else '(' ~ key ~ ') in (select distinct ' ~ key ~ ' from ' ~ source ~ ' as DBT_INTERNAL_SOURCE)' -%}
delete from {{ target }} as DBT_INTERNAL_DEST
where {{ lauter_all_of([is_resent] + normalize_incremental_predicates(incremental_predicates)) }};
{% endif -%}
{{ get_insert_into_sql(target, source, dest_columns) }}
{%- endmacro %}

{% macro normalize_incremental_predicates(incremental_predicates) %}
  {% set predicates = lauter_as_list(incremental_predicates) %}
  {% for predicate in predicates if predicate is not string %}
    {% do exceptions.raise_compiler_error("each of incremental_predicates must be SQL text, unlike " ~ predicate) %}
  {% endfor %}
  {{ return(predicates) }}
{% endmacro %}

{# Conditions joined by `and`, each kept whole: an `or` or a comment in one cannot reach the others. #}
{% macro lauter_all_of(conditions) -%}
  {%- for condition in conditions -%}
    ({{ condition }}{{ '\n' if '--' in condition }}){{ '\n  and ' if not loop.last }}
  {%- endfor -%}
{%- endmacro %}
