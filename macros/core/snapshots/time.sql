{# The clock that dates a snapshot's versions when the data does not. #}

{% macro default__snapshot_get_time() %}{{ current_timestamp() }}{% endmacro %}

{% macro default__snapshot_string_as_time(timestamp) %}
  {% do lauter_unsupported('snapshot_string_as_time') %}
{% endmacro %}

{# The clock in the type of the table's times, so that mixing the two changes no type. A table may count its time in
   numbers or text; then the clock is none, unless deletions need it. #}
{% macro lauter_snapshot_clock(recorded, meta, strategy) %}
  {% set type = lauter_find_column(recorded, meta.dbt_valid_from).lauter_exact_type %}
  {% if modules.re.search('(?i)date|time', type) %}{{ return(dbt.cast(snapshot_get_time(), type) | trim) }}{% endif %}
  {{ return(snapshot_get_time() if strategy.hard_deletes in ['invalidate', 'new_record'] else none) }}
{% endmacro %}

{# When a version begins, and the one before it ends: at `time`, but never before `earliest`, the last moment that the key's
   history has. A time that is missing or too early gives way to the clock, which may be too early in its turn. #}
{% macro lauter_version_start(time, earliest, clock) -%}
case when {{ time }} >= coalesce({{ earliest }}, {{ time }}) then {{ time }}
  {%- if clock and clock != time %} when {{ clock }} >= coalesce({{ earliest }}, {{ clock }}) then {{ clock }}{% endif %} else {{ earliest }} end
{%- endmacro %}

{# Deletions are dated by the clock and changes by `updated_at`, in one column: warns if their types differ. #}
{% macro check_time_data_types(sql) %}
  {% if adapter.get_hard_deletes_behavior(config) in ['invalidate', 'new_record'] %}
    {% set clock_type, column_type = get_snapshot_get_time_data_type(), get_updated_at_column_data_type(sql) %}
    {% if clock_type and column_type and clock_type != column_type %}
      {% do exceptions.warn_snapshot_timestamp_data_types(clock_type, column_type) %}
    {% endif %}
  {% endif %}
{% endmacro %}

{% macro get_snapshot_get_time_data_type() %}
  {% set columns = get_column_schema_from_query('select ' ~ snapshot_get_time() ~ ' as dbt_snapshot_time') %}
  {{ return(columns[0].dtype or none) }}
{% endmacro %}

{% macro get_updated_at_column_data_type(snapshot_sql) %}
  {% for column in get_column_schema_from_query(snapshot_sql) if column.name | lower == 'dbt_updated_at' %}
    {{ return(column.dtype) }}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}
