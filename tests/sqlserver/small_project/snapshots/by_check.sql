{% snapshot by_check %}
{{ config(unique_key='id', strategy='check', check_cols=['units'], updated_at='changed_at') }}
with latest as (select * from {{ ref('orders') }})
select id, units, changed_at {{ ', price' if var('day') > 2 }} from latest
{% endsnapshot %}
