{# The queries that find a snapshot's changes and apply them. #}

{# The first run: every row opens a version. #}
{% macro default__build_snapshot_table(strategy, sql) -%}
  {%- set meta = lauter_snapshot_columns() -%}
select *,
  {{ strategy.scd_id }} as {{ meta.dbt_scd_id }},
  {{ strategy.updated_at }} as {{ meta.dbt_updated_at }},
  {{ strategy.updated_at }} as {{ meta.dbt_valid_from }},
  {{ get_dbt_valid_to_current(strategy, meta) }}
  {%- if strategy.hard_deletes == 'new_record' %},
  'False' as {{ meta.dbt_is_deleted }}
  {%- endif %}
from (
{{ sql }}
) sbq
{%- endmacro %}

{# Later runs: a row for each change. Its `dbt_change_type` is 'insert' to open a version, and
   'update' or 'delete' to close the one with its id. Strategies name the current versions
   `snapshotted_data` and the query's rows `source_data`. #}
{% macro default__snapshot_staging_table(strategy, source_sql, target_relation) -%}
  {%- set meta = lauter_snapshot_columns() -%}
  {%- set key = strategy.unique_key -%}
  {%- set recorded = adapter.get_columns_in_relation(target_relation) -%}
  {%- set marks_deletes = strategy.hard_deletes == 'new_record' -%}
  {%- set may_return = strategy.hard_deletes == 'invalidate' -%}
  {%- set was_deleted = 'snapshotted_data.' ~ meta.dbt_is_deleted -%}
  {%- set old_id, old_start = 'snapshotted_data.' ~ meta.dbt_scd_id, 'snapshotted_data.' ~ meta.dbt_valid_from -%}
  {%- set new_time = 'source_data.' ~ meta.dbt_updated_at -%}
  {%- set same_key = unique_key_join_on(key, 'snapshotted_data', 'source_data') | trim -%}
  {%- set clock = lauter_snapshot_clock(recorded, meta, strategy) -%}
  {%- set start_after_open = lauter_version_start(new_time, old_start, clock) -%}
  {%- set deleted_at = lauter_version_start(clock, old_start, clock) -%}
  {%- set changed -%}
({{ strategy.row_changed }})
    {%- if config.get('updated_at') %} and case when {{ new_time }} < snapshotted_data.{{ meta.dbt_updated_at }} then 0 else 1 end = 1{% endif %}
    {%- if marks_deletes %} or {{ was_deleted }} = 'True'{% endif %}
  {%- endset -%}
  {%- set vanished -%}
from snapshotted_data
left join dbt_keyed_rows as source_data on {{ same_key }}
where {{ unique_key_is_null(key, 'source_data') | trim }}
    {%- if lauter_surveyed_keys().has_keyless %} and {{ unique_key_is_not_null(key, 'snapshotted_data') | trim }}{% endif %}
    {%- if marks_deletes %} and {{ lauter_differs(was_deleted, "'True'") }}{% endif %}
  {%- endset -%}
with snapshot_query as (
{{ source_sql }}
),
dbt_keyed_rows as (
  select *, {{ unique_key_fields(key) | trim }} from snapshot_query
),
dbt_dated_rows as (
  select *, {{ strategy.updated_at }} as {{ meta.dbt_updated_at }} from dbt_keyed_rows
),
dbt_new_versions as (
  select *, {{ get_dbt_valid_to_current(strategy, meta) }}, {{ strategy.scd_id }} as {{ meta.dbt_scd_id }}
  from dbt_dated_rows
),
{%- if may_return %}
dbt_closed_keys as (
  select {{ lauter_key_aliases(key) | join(', ') }}, max({{ meta.dbt_valid_to }}) as dbt_last_end
  from (
    select {{ meta.dbt_valid_to }}, {{ unique_key_fields(key) | trim }} from {{ target_relation }}
    where not {{ lauter_is_current_version(meta.dbt_valid_to) }}
  ) as dbt_closed_versions
  group by {{ lauter_key_aliases(key) | join(', ') }}
),
{%- endif %}
snapshotted_data as (
  select *, {{ unique_key_fields(key) | trim }}
  {%- if not lauter_find_column(recorded, meta.dbt_updated_at) %}, {{ meta.dbt_valid_from }} as {{ meta.dbt_updated_at }}{% endif %}
  from {{ target_relation }}
  where {{ lauter_is_current_version(meta.dbt_valid_to) }}
)

select 'insert' as dbt_change_type, source_data.*,
  case when {{ old_id }} is not null then {{ start_after_open }}
  {%- if may_return %}
    when dbt_last_end is not null then {{ lauter_version_start(new_time, 'dbt_last_end', clock) }}
  {%- endif %}
    else {{ new_time }} end as {{ meta.dbt_valid_from }}{{ ", 'False' as " ~ meta.dbt_is_deleted if marks_deletes }}
from dbt_new_versions as source_data
left join snapshotted_data on {{ same_key }}
{%- if may_return %}
left join dbt_closed_keys on {{ unique_key_join_on(key, 'dbt_closed_keys', 'source_data') | trim }}
{%- endif %}
where {{ old_id }} is null or ({{ changed }})

union all
select 'update', source_data.*, {{ start_after_open }}, {{ old_id }}, {{ old_start }}{{ ', ' ~ was_deleted if marks_deletes }}
from dbt_dated_rows as source_data
join snapshotted_data on {{ same_key }}
where {{ changed }}
{% if strategy.hard_deletes in ['invalidate', 'new_record'] %}
union all
select 'delete', source_data.*, {{ clock }}, {{ deleted_at }}, {{ old_id }}, {{ old_start }}{{ ', ' ~ was_deleted if marks_deletes }}
{{ vanished }}
{% endif %}
{%- if marks_deletes %}
union all
select 'insert', {{ lauter_last_values(source_sql, recorded, key) }}, {{ clock }}, snapshotted_data.{{ meta.dbt_valid_to }},
  {{ snapshot_hash_arguments([old_id, snapshot_get_time()]) }}, {{ deleted_at }}, 'True'
{{ vanished }}
{% endif %}
{%- endmacro %}

{# The version that marks a row as deleted keeps its last values. Columns new in this run are null. #}
{% macro lauter_last_values(source_sql, recorded, key) %}
  {% set recorded_names = get_list_of_column_names(recorded) %}
  {% set fields = [] %}
  {% for name in get_columns_in_query(source_sql) %}
    {% do fields.append(('snapshotted_data.' if name in recorded_names else 'source_data.') ~ adapter.quote(name)) %}
  {% endfor %}
  {{ return((fields + lauter_prefixed('snapshotted_data.', lauter_key_aliases(key))) | join(', ')) }}
{% endmacro %}

{% macro default__snapshot_merge_sql(target, source, insert_cols) -%}
  {%- set meta = lauter_snapshot_columns() -%}
{{ lauter_merge_head(target.render(), source) }}
on {{ lauter_all_of(lauter_merge_key_conditions(meta.dbt_scd_id)) }}
when matched and DBT_INTERNAL_SOURCE.dbt_change_type <> 'insert'
  and {{ lauter_is_current_version('DBT_INTERNAL_DEST.' ~ meta.dbt_valid_to) }}
  then update set {{ lauter_copy_assignments([meta.dbt_valid_to]) | first }}
when not matched and DBT_INTERNAL_SOURCE.dbt_change_type = 'insert'
  then {{ lauter_merge_insert(insert_cols) }}
{% endmacro %}
