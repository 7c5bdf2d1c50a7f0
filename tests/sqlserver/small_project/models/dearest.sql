{{ config(materialized='table', schema='marts') }}
select top (2) [id], convert(int, isnull(units, 0) * 10) as [tenfold], {{ dbt.hash('status') }} as digest
from {{ ref('orders') }}
order by price desc
