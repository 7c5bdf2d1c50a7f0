{{ config(materialized='incremental', incremental_strategy='microbatch',
          event_time='changed_at', begin='2024-01-01', batch_size='day') }}
select id, changed_at, {{ var('day') }} as built_on from {{ ref('changes') }}
