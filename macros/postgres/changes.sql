{# Adding to a table: incremental models and snapshots. #}

{% macro postgres__get_incremental_default_sql(arg_dict) %}
  {% set strategy = get_incremental_delete_insert_sql if arg_dict['unique_key'] else get_incremental_append_sql %}
  {{ return(strategy(arg_dict)) }}
{% endmacro %}

{% macro postgres__get_incremental_microbatch_sql(arg_dict) %}
  {% if not arg_dict['unique_key'] %}
    {% do exceptions.raise_compiler_error("on Postgres each batch is merged, so a microbatch model needs a `unique_key`") %}
  {% endif %}
  {{ return(get_incremental_merge_sql(arg_dict)) }}
{% endmacro %}

{% macro postgres__lauter_key_use(strategy) %}
  {{ return('merge' if strategy == 'microbatch' else default__lauter_key_use(strategy)) }}
{% endmacro %}

{# Postgres joins by `is not distinct from` only in a loop over all pairs. Arrays take NULL for a value and can be hashed,
   but must have one type: each `case` gives its side the type that both share, and is folded away before planning. #}
{% macro postgres__lauter_same(left, right) -%}
  (array[case when true then {{ left }} else {{ right }} end] = array[case when false then {{ left }} else {{ right }} end]
   and (({{ left }}) is null) = (({{ right }}) is null))
{%- endmacro %}

{# Two statements, since `merge` needs Postgres 15. #}
{% macro postgres__snapshot_merge_sql(target, source, insert_cols) -%}
  {%- set meta = lauter_snapshot_columns() -%}
update {{ target.render() }} as DBT_INTERNAL_DEST
set {{ lauter_copy_assignments([meta.dbt_valid_to]) | first }}
from {{ source }} as DBT_INTERNAL_SOURCE
where DBT_INTERNAL_SOURCE.dbt_change_type in ('update', 'delete')
  and DBT_INTERNAL_DEST.{{ meta.dbt_scd_id }}::text = DBT_INTERNAL_SOURCE.{{ meta.dbt_scd_id }}::text
  and {{ lauter_is_current_version('DBT_INTERNAL_DEST.' ~ meta.dbt_valid_to) }};
insert into {{ target.render() }} ({{ insert_cols | join(', ') }})
select {{ insert_cols | join(', ') }} from {{ source }} where dbt_change_type = 'insert';
{% endmacro %}

{% macro postgres__snapshot_get_time() %}{{ current_timestamp() }}::timestamp without time zone{% endmacro %}

{% macro postgres__snapshot_string_as_time(timestamp) -%}
  {{ lauter_literal(timestamp) }}::timestamp without time zone
{%- endmacro %}
