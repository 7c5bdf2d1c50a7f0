{# Changing a table's rows. DDL commits by itself, so only these statements share transactions. #}

{% macro snowflake_dml_explicit_transaction(dml) -%}
begin;
{{ dml }};
commit;
{%- endmacro %}

{% macro snowflake__get_incremental_default_sql(arg_dict) %}
  {{ return(get_incremental_merge_sql(arg_dict)) }}
{% endmacro %}

{% macro snowflake__lauter_key_use(strategy) %}
  {{ return(default__lauter_key_use('merge' if strategy == 'default' else strategy)) }}
{% endmacro %}

{% macro snowflake__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) %}
  {% if not unique_key %}{{ return(lauter_sql_header() ~ get_insert_into_sql(target, source, dest_columns)) }}{% endif %}
  {{ return(default__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates)) }}
{% endmacro %}

{% macro snowflake__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) %}
  {{ return(snowflake_dml_explicit_transaction(
      default__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates))) }}
{% endmacro %}

{# Snowflake has no partitions to name, so this replaces all the rows. #}
{% macro snowflake__get_incremental_insert_overwrite_sql(arg_dict) %}
  {% set names = config.get('overwrite_columns') or arg_dict.dest_columns | map(attribute='quoted') | list %}
  {{ return(lauter_sql_header() ~ lauter_overwrite_sql(arg_dict.target_relation, arg_dict.temp_relation, names)) }}
{% endmacro %}

{% macro lauter_overwrite_sql(table, rows, names) -%}
insert overwrite into {{ table.render() }} ({{ names | join(', ') }})
select {{ names | join(', ') }} from {{ rows.render() }}
{%- endmacro %}

{% macro snowflake__get_incremental_microbatch_sql(arg_dict) %}
  {% set conditions = normalize_incremental_predicates(arg_dict.get('incremental_predicates')) %}
  {% for comparison, bound in [(' >= ', model.batch['event_time_start']), (' < ', model.batch['event_time_end'])] %}
    {% do conditions.append('DBT_INTERNAL_TARGET.' ~ config.get('event_time') ~ comparison ~ 'to_timestamp_tz(' ~ lauter_literal(bound) ~ ')') %}
  {% endfor %}
  {{ return(snowflake_dml_explicit_transaction(
      'delete from ' ~ arg_dict.target_relation.render() ~ ' as DBT_INTERNAL_TARGET\nwhere ' ~ lauter_all_of(conditions) ~ ';\n'
      ~ get_insert_into_sql(arg_dict.target_relation, arg_dict.temp_relation, arg_dict.dest_columns))) }}
{% endmacro %}
