{# DuckDB's incremental strategies, `merge` aside. #}

{% macro duckdb__get_incremental_default_sql(arg_dict) %}
  {{ return(get_incremental_delete_insert_sql(arg_dict)) }}
{% endmacro %}

{% macro duckdb__get_incremental_insert_overwrite_sql(arg_dict) %}
  {{ return(lauter_replace_partitions_sql(arg_dict)) }}
{% endmacro %}

{# Predicates call the table DBT_INCREMENTAL_TARGET if the key is a list, and by its own name if the
   key is text, which may be an expression. #}
{% macro duckdb__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) -%}
  {%- if unique_key -%}
    {%- set parts = lauter_key_parts(unique_key) -%}
    {%- if unique_key is not string -%}
      {%- set matches = lauter_same_key(
          parts, lauter_prefixed(source ~ '.', parts), lauter_prefixed('DBT_INCREMENTAL_TARGET.', parts)) -%}
    {%- elif lauter_surveyed_keys().nullable -%}
      {%- set matches = [lauter_key_is_in(parts, source)] -%}
    {%- else -%}
      {%- set matches = ['(' ~ unique_key ~ ') in (select (' ~ unique_key ~ ') from ' ~ source ~ ')'] -%}
    {%- endif -%}
delete from {{ target }}{{ ' as DBT_INCREMENTAL_TARGET using ' ~ source if unique_key is not string }}
where {{ lauter_all_of(matches + normalize_incremental_predicates(incremental_predicates)) }};
{% endif -%}
{{ get_insert_into_sql(target, source, dest_columns) }}
{%- endmacro %}

{# Replaces the batch's window of `event_time`. The bounds are untyped literals with a UTC offset:
   they take the column's type, so the session's time zone plays no part. #}
{% macro duckdb__get_incremental_microbatch_sql(arg_dict) -%}
  {%- set column, batch = config.get('event_time'), model.get('batch') -%}
  {%- if config.get('unique_key') -%}
    {%- do exceptions.raise_compiler_error(
        "microbatch replaces rows by event_time and takes no unique_key; remove it, or use the merge strategy") -%}
  {%- elif not column or not batch -%}
    {%- do exceptions.raise_compiler_error(
        "microbatch needs a batch to run: give the model an event_time, a begin and a batch_size") -%}
  {%- endif -%}
  {%- set window = [column ~ ' >= ' ~ lauter_literal(batch['event_time_start']),
                    column ~ ' < ' ~ lauter_literal(batch['event_time_end'])] -%}
delete from {{ arg_dict.target_relation }}
where {{ lauter_all_of(window + normalize_incremental_predicates(arg_dict.get('incremental_predicates'))) }};
{{ get_insert_into_sql(arg_dict.target_relation, arg_dict.temp_relation, arg_dict.dest_columns) | trim }}
where {{ lauter_all_of(window) }};
{%- endmacro %}
