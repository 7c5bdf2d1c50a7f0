{% materialization incremental, default, supported_languages=['sql', 'python'] %}
  {{ return(lauter_materialize_incremental(compiled_code if model['language'] == 'python' else sql, model['language'])) }}
{% endmaterialization %}

{% macro lauter_materialize_incremental(code, language) %}
  {% set table = this.incorporate(type='table') %}
  {% set existing = load_cached_relation(table) %}
  {% set rebuild = existing is none or not existing.is_table or should_full_refresh() %}
  {% do lauter_run_pre_hooks() %}
  {% if rebuild %}
    {% do lauter_build_table(table, code, language) %}
    {% do lauter_warn_of_bad_keys(table) %}
  {% else %}
    {% do lauter_add_increment(table, code, language) %}
  {% endif %}
  {% do lauter_annotate(table, existing, rebuild) %}
  {{ return(lauter_finish(table)) }}
{% endmacro %}

{# Changes to the table's columns and to its rows share one transaction. The keys are checked before either, for the
   engines that have none. #}
{% macro lauter_add_increment(table, code, language) %}
  {% set strategy = adapter.get_incremental_strategy_macro(context, config.get('incremental_strategy') or 'default') %}
  {% set on_change = incremental_validate_on_schema_change(config.get('on_schema_change'), default='ignore') %}

  {% set staged = lauter_stage_model(table, code, language) %}
  {% set staged_columns, old_columns = adapter.get_columns_in_relation(staged), adapter.get_columns_in_relation(table) %}
  {% set plan = {
      'target_relation': table,
      'temp_relation': staged,
      'unique_key': config.get('unique_key'),
      'dest_columns': old_columns,
      'incremental_predicates': config.get('predicates') or config.get('incremental_predicates'),
  } %}
  {% set merged = lauter_check_batch_keys(strategy, plan, staged_columns) %}
  {# A merge that changes more rows than it was given has met a key twice in the table. Where that count is telling and
     the merge can be undone, it saves a second pass over the table. #}
  {% set counts_rows = merged and adapter.has_transactions() and not lauter_has_merge_conditions() %}
  {% set has_key = merged and lauter_checked_key_parts(old_columns, is_evaluated=true) %}
  {% if has_key and not counts_rows %}{% do lauter_refuse_repeats_in_table(plan, merged.parts) %}{% endif %}

  {% set is_unchanged = staged_columns | map(attribute='lauter_exact_type') | list == old_columns | map(attribute='lauter_exact_type') | list
                        and staged_columns == old_columns %}
  {% if not is_unchanged and not lauter_has_contract() %}{% do adapter.expand_target_column_types(staged, table) %}{% endif %}
  {% set columns = process_schema_changes(on_change, staged, table) %}
  {% set table_columns = old_columns if is_unchanged else adapter.get_columns_in_relation(table) %}
  {% if not is_unchanged or lauter_has_contract() %}{% do lauter_widen_columns(table, table_columns, staged, staged_columns) %}{% endif %}
  {% do plan.update({'dest_columns': columns or table_columns}) %}

  {% do lauter_prepare_indexes_for_deletes(table) %}
  {% set changes = strategy(plan) %}
  {% call statement('main', fetch_result=true if counts_rows else false) %}{{ changes }}{% endcall %}
  {% if counts_rows and lauter_rows_changed_by('main') > merged.row_count %}
    {% do lauter_refuse_repeats_in_table(plan, merged.parts) %}
  {% endif %}
  {% do adapter.drop_relation(staged) %}
{% endmacro %}

{# Some engines give the count as the statement's one row. #}
{% macro lauter_rows_changed_by(statement_name) %}
  {% set result = load_result(statement_name) %}
  {{ return(result.response.rows_affected or (result.table.rows[0][0] if result.table.rows else 0) | int) }}
{% endmacro %}

{% macro lauter_has_merge_conditions() %}
  {% for name in ['merge_clauses', 'merge_update_condition', 'merge_insert_condition', 'merge_returning_columns'] if config.get(name) %}
    {{ return(true) }}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}
