with ranked as (
  select *, row_number() over (partition by id order by arrival desc) as age from {{ ref('arrived') }}
)
select id, arrival, status, units, price, changed_at from ranked where age = 1 and status <> 'deleted'
