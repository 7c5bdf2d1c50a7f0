{# The columns that a snapshot adds to its query, and conditions on them. #}

{% macro get_snapshot_table_column_names() %}
  {% set names = {} %}
  {% for name in ['dbt_valid_to', 'dbt_valid_from', 'dbt_scd_id', 'dbt_updated_at', 'dbt_is_deleted'] %}
    {% do names.update({name: name}) %}
  {% endfor %}
  {{ return(names) }}
{% endmacro %}

{# This snapshot's name for each of them. #}
{% macro lauter_snapshot_columns() %}
  {% set names = get_snapshot_table_column_names() %}
  {% set renamed = config.get('snapshot_meta_column_names') or {} %}
  {% for name in names | list if renamed[name] %}{% do names.update({name: renamed[name]}) %}{% endfor %}
  {{ return(names) }}
{% endmacro %}

{# The end of a version that is still current. `nullif` gives a null of the right type. #}
{% macro get_dbt_valid_to_current(strategy, columns) -%}
  {%- set time = strategy.updated_at -%}
  coalesce(nullif({{ time }}, {{ time }}), {{ config.get('dbt_valid_to_current') or 'null' }}) as {{ columns.dbt_valid_to }}
{%- endmacro %}

{# Null always counts, since rows may be older than the `dbt_valid_to_current` setting. #}
{% macro lauter_is_current_version(valid_to) -%}
  {%- set open_end = config.get('dbt_valid_to_current') -%}
  ({{ valid_to }} is null{% if open_end %} or {{ valid_to }} = {{ open_end }}{% endif %})
{%- endmacro %}

{# What the staging query calls the parts of the key. #}
{% macro lauter_key_aliases(unique_key) %}
  {% if unique_key is string %}{{ return(['dbt_unique_key']) }}{% endif %}
  {% set aliases = [] %}
  {% for part in unique_key %}{% do aliases.append('dbt_unique_key_' ~ loop.index) %}{% endfor %}
  {{ return(aliases) }}
{% endmacro %}

{% macro unique_key_fields(unique_key) %}
  {% for part, alias in zip(lauter_as_list(unique_key), lauter_key_aliases(unique_key)) -%}
    {{ ', ' if not loop.first }}{{ part }} as {{ alias }}
  {%- endfor %}
{% endmacro %}

{# NULL matches itself in the parts where the source has one. #}
{% macro unique_key_join_on(unique_key, identifier, from_identifier) %}
  {% set aliases = lauter_key_aliases(unique_key) %}
  {% set nullable = lauter_surveyed_keys().nullable %}
  {% for part, alias in zip(lauter_as_list(unique_key), aliases) -%}
    {%- set left, right = identifier ~ '.' ~ alias, from_identifier ~ '.' ~ alias -%}
    {{ ' and ' if not loop.first }}
    {{- lauter_same(left, right) if part in nullable else left ~ ' = ' ~ right if unique_key is string else equals(left, right) }}
  {%- endfor %}
{% endmacro %}

{% macro unique_key_is_null(unique_key, identifier) %}
  {{ lauter_is_keyless(lauter_key_aliases(unique_key), identifier ~ '.') }}
{% endmacro %}

{% macro unique_key_is_not_null(unique_key, identifier) %}
  not {{ lauter_is_keyless(lauter_key_aliases(unique_key), identifier ~ '.') }}
{% endmacro %}

{# The column that `name` means in SQL, or none. #}
{% macro lauter_find_column(columns, name) %}
  {% for column in columns if name in [column.name, column.quoted] or name | lower == column.name | lower %}{{ return(column) }}{% endfor %}
  {{ return(none) }}
{% endmacro %}
