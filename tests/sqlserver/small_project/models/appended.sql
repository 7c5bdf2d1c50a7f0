{{ config(materialized='incremental', on_schema_change='append_new_columns', as_columnstore=false) }}
select id, arrival, {{ 'price' if var('day') < 3 else 'is_gift' }}
from {{ ref('arrived') }}
{% if is_incremental() %} where arrival > (select max(arrival) from {{ this }}) {% endif %}
