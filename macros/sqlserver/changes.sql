{# Increments, snapshots and seeds. A `merge` must end in a semicolon. #}

{% macro sqlserver__get_incremental_default_sql(arg_dict) %}
  {{ return((get_incremental_merge_sql if arg_dict.unique_key else get_incremental_append_sql)(arg_dict)) }}
{% endmacro %}

{% macro sqlserver__lauter_key_use(strategy) %}
  {{ return(default__lauter_key_use('merge' if strategy == 'default' else strategy)) }}
{% endmacro %}

{% macro sqlserver__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
{{ default__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) | trim }};
{%- endmacro %}

{% macro lauter_delete_then_insert_sql(target, alias, conditions, source, columns) -%}
delete {{ alias }} from {{ target }} as {{ alias }}
where {{ lauter_all_of(conditions) }};
{{ get_insert_into_sql(target, source, columns) }}
{%- endmacro %}

{# `in` takes only one column. #}
{% macro sqlserver__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) %}
  {% set key = lauter_key_parts(unique_key) %}
  {% if not key %}{{ return(get_insert_into_sql(target, source, dest_columns)) }}{% endif %}
  {% set rows = ' from ' ~ source ~ ' as DBT_INTERNAL_SOURCE' %}
  {% set is_resent = '(' ~ key[0] ~ ') in (select ' ~ key[0] ~ rows ~ ')' if key | length == 1
                     else 'exists (select 1' ~ rows ~ ' where ' ~ lauter_merge_key_conditions(key) | join(' and ') ~ ')' %}
  {{ return(lauter_delete_then_insert_sql(
      target, 'DBT_INTERNAL_DEST', [is_resent] + normalize_incremental_predicates(incremental_predicates), source, dest_columns)) }}
{% endmacro %}

{% macro sqlserver__get_incremental_microbatch_sql(arg_dict) %}
  {% set conditions = normalize_incremental_predicates(arg_dict.get('incremental_predicates')) %}
  {% for comparison, bound in [(' >= ', model.batch['event_time_start']), (' < ', model.batch['event_time_end'])] %}
    {% do conditions.append('DBT_INTERNAL_TARGET.' ~ config.get('event_time') ~ comparison ~ 'cast(' ~ lauter_literal(bound) ~ ' as datetimeoffset)') %}
  {% endfor %}
  {{ return(lauter_delete_then_insert_sql(
      arg_dict.target_relation, 'DBT_INTERNAL_TARGET', conditions, arg_dict.temp_relation, arg_dict.dest_columns)) }}
{% endmacro %}

{% macro sqlserver__lauter_reach_of_strategy(strategy) %}
  {{ return(none if strategy == 'microbatch' else default__lauter_reach_of_strategy(strategy)) }}
{% endmacro %}

{% macro sqlserver__snapshot_merge_sql(target, source, insert_cols) -%}
{{ default__snapshot_merge_sql(target, source, insert_cols) | trim }};
{%- endmacro %}

{# Ids in existing snapshots were made by this formula, in upper case, so it cannot change. #}
{% macro sqlserver__snapshot_hash_arguments(args) -%}
  convert(varchar(32), hashbytes('MD5', {% for part in args %}{{ " + '|' + " if not loop.first }}coalesce(cast({{ part }} as varchar(8000)), ''){% endfor %}), 2)
{%- endmacro %}

{% macro sqlserver__snapshot_string_as_time(timestamp) %}convert(datetime2(6), {{ lauter_literal(timestamp) }}){% endmacro %}

{% macro sqlserver__get_true_sql() %}1 = 1{% endmacro %}

{# Text is as long as its longest value, as in dbt, but `nvarchar` where `varchar` would lose characters. #}
{% macro lauter_seed_text_type(values) %}
  {% set texts = values | select('string') | list %}
  {% set is_ascii = (texts | join).isascii() %}
  {% set size = [16, (texts | map('length') | max if texts else 64) * (1 if is_ascii else 2)] | max %}
  {{ return(('varchar(' if is_ascii else 'nvarchar(') ~ (size if size <= (8000 if is_ascii else 4000) else 'max') ~ ')') }}
{% endmacro %}

{% macro sqlserver__lauter_seed_types(model, agate_table) %}
  {% set declared = model['config'].get('column_types') or {} %}
  {% set types = default__lauter_seed_types(model, agate_table) %}
  {% for name in agate_table.column_names if name not in declared and types[name].startswith('nvarchar') %}
    {% do types.update({name: lauter_seed_text_type(agate_table.columns[name].values())}) %}
  {% endfor %}
  {{ return(types) }}
{% endmacro %}

{% macro sqlserver__create_csv_table(model, agate_table) %}{{ return(default__create_csv_table(model, agate_table)) }}{% endmacro %}

{% macro sqlserver__load_csv_rows(model, agate_table) %}
  {{ return(adapter.load_csv(this, agate_table, as_read=true)) }}
{% endmacro %}

{% macro sqlserver__get_binding_char() %}?{% endmacro %}

{% macro sqlserver__get_batch_size() %}{{ return(400) }}{% endmacro %}
