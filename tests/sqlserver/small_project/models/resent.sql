{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key=['id', 'status']) }}
select id, status, units {{ ', price' if var('day') > 2 }}
from {{ ref('orders') }}
