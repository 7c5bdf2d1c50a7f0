{{ config(materialized='ephemeral') }}
select * from {{ ref('changes') }} where arrival <= {{ var('day') }}
