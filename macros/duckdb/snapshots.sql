{# Snapshots. #}

{% macro duckdb__snapshot_get_time() %}{{ current_timestamp() }}::timestamp{% endmacro %}

{% macro duckdb__snapshot_string_as_time(timestamp) %}{{ lauter_literal(timestamp) }}::timestamp{% endmacro %}

{# Two statements rather than a `merge`, which under a project's own materialization would skip a deleted row that
   returns with its old id. #}
{% macro duckdb__snapshot_merge_sql(target, source, insert_cols) -%}
  {%- set meta = lauter_snapshot_columns() -%}
  {%- set names = insert_cols | join(', ') -%}
update {{ target }} as versions
set {{ meta.dbt_valid_to }} = changes.{{ meta.dbt_valid_to }}
from {{ source }} as changes
where changes.dbt_change_type in ('update', 'delete')
  and changes.{{ meta.dbt_scd_id }}::text = versions.{{ meta.dbt_scd_id }}::text
  and {{ lauter_is_current_version('versions.' ~ meta.dbt_valid_to) }};

insert into {{ target }} ({{ names }})
select {{ names }} from {{ source }} where dbt_change_type = 'insert';
{%- endmacro %}

{% macro duckdb__post_snapshot(staging_relation) %}
  {% do drop_relation(staging_relation) %}
{% endmacro %}
