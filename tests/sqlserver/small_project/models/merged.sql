{{ config(materialized='incremental', unique_key='id', on_schema_change='sync_all_columns') }}
select id, status,
  {% if var('day') < 3 %} units, price {% else %} cast(units as bigint) as units, changed_at {% endif %}
from {{ ref('orders') }}
{% if is_incremental() %} where arrival = {{ var('day') }} {% endif %}
