{# Incremental strategies. #}

{# As in dbt-trino, the default strategy appends. #}
{% macro trino__lauter_key_use(strategy) %}
  {{ return('nothing' if strategy == 'default' else default__lauter_key_use(strategy)) }}
{% endmacro %}

{% macro trino__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) %}
  {% if not unique_key %}{{ return(get_insert_into_sql(target, source, dest_columns)) }}{% endif %}
  {{ return(default__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates)) }}
{% endmacro %}

{% macro trino__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) -%}
  {%- set keys, limits = lauter_key_parts(unique_key), normalize_incremental_predicates(incremental_predicates) -%}
  {%- set resent = 'select distinct ' ~ keys | join(', ') ~ ' from ' ~ source -%}
  {%- if keys and target is not string and adapter.commits_atomically(target) -%}
{{ lauter_swap_rows_sql(target, source, dest_columns, keys, resent, limits) }}
  {%- else -%}
    {%- if keys -%}
      {%- set is_resent = lauter_key_is_in(keys, source) if lauter_surveyed_keys().nullable
                          else '(' ~ keys | join(', ') ~ ') in (' ~ resent ~ ')' -%}
delete from {{ target }} where {{ lauter_all_of([is_resent] + limits) }};
    {% endif -%}
{{ get_insert_into_sql(target, source, dest_columns) }}
  {%- endif -%}
{%- endmacro %}

{% macro trino__get_incremental_microbatch_sql(arg_dict) %}
  {% if not config.get('event_time') or not model.get('batch') %}
    {% do exceptions.raise_compiler_error("microbatch needs a batch to run: give the model an event_time, a begin and a batch_size") %}
  {% endif %}
  {{ return(lauter_overwrite_sql(arg_dict, lauter_batch_window())) }}
{% endmacro %}

{% macro lauter_batch_window() -%}
{{ config.get('event_time') }} >= timestamp {{ lauter_literal(model.batch['event_time_start']) }} and {{
    config.get('event_time') }} < timestamp {{ lauter_literal(model.batch['event_time_end']) }}
{%- endmacro %}

{% macro trino__get_incremental_insert_overwrite_sql(arg_dict) %}
  {{ return(lauter_overwrite_sql(arg_dict, lauter_replaced_partitions(arg_dict.temp_relation))) }}
{% endmacro %}

{# Replaces the rows that meet `condition`. The merge joins on a value, or it would pair every old row with every new one. #}
{% macro lauter_overwrite_sql(plan, condition) -%}
  {%- set limits = [condition] + normalize_incremental_predicates(plan.get('incremental_predicates')) -%}
  {%- if adapter.commits_atomically(plan.target_relation) -%}
{{ lauter_swap_rows_sql(plan.target_relation, plan.temp_relation, plan.dest_columns, ['if(' ~ condition ~ ', 1)'], 'values 1', limits) }}
  {%- else -%}
delete from {{ plan.target_relation }} where {{ lauter_all_of(limits) }};
{{ get_insert_into_sql(plan.target_relation, plan.temp_relation, plan.dest_columns) }}
  {%- endif -%}
{%- endmacro %}

{# In one commit: deletes the rows whose `keys` are among those of the query `resent` and that meet `limits`,
   and inserts all of `source`. The new rows have null keys here, and match nothing. #}
{% macro lauter_swap_rows_sql(target, source, columns, keys, resent, limits) -%}
  {%- set key_names, value_names = lauter_key_labels(keys), [] -%}
  {%- set matches = lauter_same_key(keys, key_names, lauter_prefixed('(', keys, ')')) -%}
  {%- for column in columns %}{% do value_names.append('lauter_value_' ~ loop.index) %}{% endfor -%}
  {%- set names = get_quoted_csv(get_list_of_column_names(columns)) -%}
merge into {{ target }}{{ ' as DBT_INTERNAL_DEST' if 'dbt_internal_dest' in limits | join | lower }}
using (
  select * from (
    select false, *{{ ', null' * columns | length }} from ({{ resent }})
    union all
    select true, {{ 'null, ' * keys | length }}{{ names }} from {{ source }}
  ) as lauter_rows (lauter_is_new, {{ (key_names + value_names) | join(', ') }})
) as lauter_batch
on {{ lauter_all_of(matches + (['not lauter_is_new'] if lauter_surveyed_keys().nullable else []) + limits) }}
when matched then delete
when not matched and lauter_is_new then insert ({{ names }}) values ({{ value_names | join(', ') }})
{%- endmacro %}
