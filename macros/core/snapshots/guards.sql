{# What keeps a snapshot's history true: each key has one open version, and each version an id of its own. #}

{# A key with two rows would get two open versions. Gives the survey of the keys. #}
{% macro lauter_check_snapshot_source(rows_sql, unique_key) %}
  {% set rows, parts = '(\n' ~ rows_sql ~ '\n) as snapshot_query', lauter_as_list(unique_key) %}
  {% set survey = lauter_survey_keys(rows, parts, finds_repeats=true, keyless_match=true) %}
  {% if survey.has_repeats %}
    {% do exceptions.lauter_refuse('duplicate-snapshot-key',
        "the source of the snapshot '" ~ model.name ~ "' has duplicates of its unique_key, so nothing was written: "
        ~ lauter_repeated_keys(rows, parts),
        "keep one row for each key in the query, or add the columns that tell them apart to `unique_key`") %}
  {% endif %}
  {{ return(survey) }}
{% endmacro %}

{# Fails if a key has two open versions. Gives new ids to open versions of different keys that share one, since a change
   closes a version by its id. #}
{% macro lauter_check_open_versions(table, unique_key) %}
  {% set meta, parts = lauter_snapshot_columns(), lauter_as_list(unique_key) %}
  {% set is_open = lauter_is_current_version(meta.dbt_valid_to) %}
  {% set open_rows = table.render() ~ ' where ' ~ is_open %}
  {% set open_id = 'case when ' ~ is_open ~ ' then ' ~ meta.dbt_scd_id ~ ' end' %}
  {% set last_end = 'max(case when not ' ~ is_open ~ ' then ' ~ meta.dbt_valid_to ~ ' end)' %}
  {% set query -%}
select
  (select sum(lauter_versions - 1) from (
    select count(*) as lauter_versions from (select {{ lauter_labelled_keys(parts) }} from {{ open_rows }}) as lauter_keys
    group by {{ lauter_key_labels(parts) | join(', ') }}
  ) as lauter_counts),
  count({{ open_id }}) - count(distinct {{ open_id }}),
  case when {{ last_end }} > max({{ meta.dbt_valid_from }}) then {{ dbt.cast(last_end, dbt.type_string()) }} end
from {{ table.render() }}
  {%- endset %}
  {% set has_repeated_keys, has_repeated_ids, unfollowed_end = run_query(query).rows[0] %}
  {% if unfollowed_end %}{% do lauter_refuse_other_open_end(lauter_audited or table, meta, unfollowed_end) %}{% endif %}
  {% if has_repeated_keys %}
    {% do exceptions.lauter_refuse('damaged-snapshot',
        "the snapshot '" ~ model.name ~ "' has several open rows for a key, so nothing was written: "
        ~ lauter_repeated_keys(table.render(), parts, is_open),
        "if `unique_key` is right, repair the table: close those rows with this statement, and the next run opens one for each key\n"
        ~ lauter_close_repeated_versions_sql(lauter_audited or table, parts, meta)) %}
  {% elif has_repeated_ids %}
    {% do lauter_execute('update ' ~ table.render() ~ ' set ' ~ meta.dbt_scd_id ~ ' = ' ~ lauter_other_id(parts, meta, 0)
        ~ ' where ' ~ is_open ~ ' and ' ~ lauter_has_repeated_id(open_rows, meta)) %}
  {% endif %}
{% endmacro %}

{# `end` is the text of the table's last end, where no version begins. A deletion leaves such an end, but not years from
   now. That one marked open versions under an earlier `dbt_valid_to_current`, or under this one in another time zone.
   They would pass for closed, and their keys would be opened a second time. #}
{% macro lauter_refuse_other_open_end(table, meta, end) %}
  {% set year = modules.re.match('(\\d{4,})-', end) %}
  {% if end == 'infinity' or (year and year.group(1) | int > run_started_at.year + 1) %}
    {% set open_end = config.get('dbt_valid_to_current') or 'null' %}
    {% do exceptions.lauter_refuse('damaged-snapshot',
        "the snapshot '" ~ model.name ~ "' has rows that are open until " ~ end ~ ", but its dbt_valid_to_current is " ~ open_end
        ~ "; their keys would get a second open row, so nothing was written",
        "if only the time zone differs, write the setting with a UTC offset; then bring those rows in line with this statement\n"
        ~ 'update ' ~ table.render() ~ ' set ' ~ meta.dbt_valid_to ~ ' = ' ~ open_end
        ~ ' where ' ~ meta.dbt_valid_to ~ ' = ' ~ lauter_literal(end)) %}
  {% endif %}
{% endmacro %}

{# Ends all the open versions of a key that has several where the latest of them began. No row is deleted. #}
{% macro lauter_close_repeated_versions_sql(table, parts, meta) -%}
  {%- set is_open, labels, same = lauter_is_current_version(meta.dbt_valid_to), lauter_key_labels(parts), [] -%}
  {%- for label, part in zip(labels, parts) -%}
    {%- do same.append('(' ~ label ~ ' = (' ~ part ~ ') or ' ~ label ~ ' is null and (' ~ part ~ ') is null)') -%}
  {%- endfor -%}
  {%- set repeats -%}
from (select {{ lauter_labelled_keys(parts) }}, max({{ meta.dbt_valid_from }}) as lauter_latest from {{ table.render() }} where {{ is_open
    }} group by {{ parts | join(', ') }} having count(*) > 1) as lauter_repeats where {{ same | join(' and ') }}
  {%- endset -%}
update {{ table.render() }} set {{ meta.dbt_valid_to }} = coalesce((select max(lauter_latest) {{ repeats }}), {{ snapshot_get_time() | trim
    }}) where {{ is_open }} and exists (select 1 {{ repeats }})
{%- endmacro %}

{# dbt's id is a hash of the key and the time. So it repeats when a row returns or changes with the time that it had, and
   for keys that read alike once joined, such as NULL and ''. Only such new versions get another. #}
{% macro lauter_renew_taken_ids(staged, table, unique_key) %}
  {% set meta = lauter_snapshot_columns() %}
  {% set new_rows = staged ~ " where dbt_change_type = 'insert'" %}
  {% set taken_ids = 'select ' ~ meta.dbt_scd_id ~ ' from ' ~ table.render()
                     ~ ' where ' ~ meta.dbt_scd_id ~ ' in (select ' ~ meta.dbt_scd_id ~ ' from ' ~ new_rows ~ ')' %}
  {% set query -%}
select (select count(*) from ({{ taken_ids }}) as lauter_taken) + count(*) - count(distinct {{ meta.dbt_scd_id }}) from {{ new_rows }}
  {%- endset %}
  {% if run_query(query).rows[0][0] %}
    {% set version_count = run_query('select count(*) from ' ~ table.render()).rows[0][0] %}
    {% do lauter_execute('update ' ~ staged ~ ' set ' ~ meta.dbt_scd_id ~ ' = '
        ~ lauter_other_id(lauter_key_aliases(unique_key), meta, version_count) ~ " where dbt_change_type = 'insert' and ("
        ~ meta.dbt_scd_id ~ ' in (' ~ taken_ids ~ ') or ' ~ lauter_has_repeated_id(new_rows, meta) ~ ')') %}
  {% endif %}
{% endmacro %}

{% macro lauter_has_repeated_id(rows, meta) -%}
  {{ meta.dbt_scd_id }} in (select {{ meta.dbt_scd_id }} from {{ rows }} group by {{ meta.dbt_scd_id }} having count(*) > 1)
{%- endmacro %}

{# The lengths of the parts tell apart keys that read alike, and the table's growing `version_count` the versions of one key. #}
{% macro lauter_other_id(parts, meta, version_count) %}
  {% set fields = [meta.dbt_scd_id, meta.dbt_valid_from, version_count] %}
  {% for part in parts %}{% do fields.append(dbt.length(dbt.cast(part, dbt.type_string()))) %}{% endfor %}
  {{ return(snapshot_hash_arguments(fields)) }}
{% endmacro %}
