{{ config(severity='warn', store_failures=true) }}
with unknown as (select id from {{ ref('orders') }} where units is null)
select id from unknown
