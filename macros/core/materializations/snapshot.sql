{% materialization snapshot, default %}
  {% set exists, table = get_or_create_relation(model.database, model.schema, model.alias, 'table') %}
  {% if not table.is_table %}{% do exceptions.relation_wrong_type(table, 'table') %}{% endif %}
  {% do lauter_run_pre_hooks() %}

  {% set strategy = lauter_strategy_of_snapshot(exists) %}
  {% do lauter_record_changes(table, strategy) if exists else lauter_record_first_versions(table, strategy) %}

  {% do lauter_annotate(table, exists, rebuilt=false) %}
  {% if not exists %}{% do create_indexes(table) %}{% endif %}
  {{ return(lauter_finish(table)) }}
{% endmaterialization %}

{% macro lauter_strategy_of_snapshot(exists) %}
  {{ return(strategy_dispatch(config.get('strategy'))(model, 'snapshotted_data', 'source_data', model['config'], exists)) }}
{% endmacro %}

{# Under `--empty` and `--sample` the source lacks rows, so the table starts without any. #}
{% macro lauter_record_first_versions(table, strategy) %}
  {% set is_partial = flags.EMPTY or invocation_args_dict.get('sample') %}
  {% set versions = build_snapshot_table(strategy, get_empty_subquery_sql(sql) if is_partial else sql) %}
  {% do check_time_data_types(versions) %}
  {% set can_undo = adapter.has_transactions() %}
  {% set survey = none if can_undo else lauter_check_snapshot_source(versions, strategy.unique_key) %}
  {% do lauter_begin() %}
  {% call(relation) lauter_build_relation(table, versions) -%}
    {{ create_table_as(false, relation, versions) }}
  {%- endcall %}
  {% set survey = survey or lauter_check_snapshot_source('select * from ' ~ table.render(), strategy.unique_key) %}
  {% if survey.has_keyless or lauter_as_list(strategy.unique_key) | length > 1 %}
    {% do lauter_check_open_versions(table, strategy.unique_key) %}
  {% endif %}
{% endmacro %}

{# Stages what changed since the last run, fits the table's columns to it, and applies the changes. #}
{% macro lauter_record_changes(table, strategy) %}
  {% set meta = lauter_snapshot_columns() %}
  {% do adapter.assert_valid_snapshot_target_given_strategy(table, meta, strategy) %}
  {% do lauter_begin() %}
  {% do lauter_check_snapshot_source(sql, strategy.unique_key) %}
  {% do lauter_check_open_versions(table, strategy.unique_key) %}
  {% set staged = build_snapshot_staging_table(strategy, sql, table) %}
  {% do lauter_renew_taken_ids(staged, table, strategy.unique_key) %}
  {% do check_time_data_types('select * from ' ~ staged) %}
  {% do adapter.expand_target_column_types(staged, table) %}

  {% set bookkeeping = ['dbt_change_type'] + lauter_key_aliases(strategy.unique_key) %}
  {% set bookkeeping = bookkeeping + bookkeeping | map('upper') | list %}
  {% set kept = adapter.get_columns_in_relation(staged) | rejectattr('name', 'in', bookkeeping) | list %}
  {% do lauter_widen_columns(table, adapter.get_columns_in_relation(table), staged, kept) %}
  {% do create_columns(table, adapter.get_missing_columns(staged, table) | rejectattr('name', 'in', bookkeeping) | list) %}

  {% set merge = snapshot_merge_sql(target=table, source=staged, insert_cols=kept | map(attribute='quoted') | list) %}
  {% do lauter_execute(merge, 'main') %}
  {% do post_snapshot(staged) %}
{% endmacro %}

{% macro build_snapshot_staging_table(strategy, sql, target_relation) %}
  {% set staged = make_temp_relation(target_relation) %}
  {% set changes = snapshot_staging_table(strategy, sql, target_relation) %}
  {% do lauter_execute(create_table_as(true, staged, changes), 'build_snapshot_staging_relation') %}
  {{ return(staged) }}
{% endmacro %}

{% macro default__post_snapshot(staging_relation) %}
  {% do adapter.drop_relation(staging_relation) %}
{% endmacro %}
