{# What `--empty` and `--sample` do with an incremental model that has rows, or a snapshot that exists. The warehouse
   checks the node's SQL, and no row changes. `is_built_in` is false if the project has its own materialization. #}
{% macro lauter_rehearse(is_built_in) %}
  {% set table = this.incorporate(type='table') %}
  {% set added = [] %}
  {% if model['language'] == 'sql' %}
    {% do lauter_run_harmless_pre_hooks() %}
    {% set no_rows = get_empty_subquery_sql(sql) %}
    {% if model.resource_type == 'snapshot' and is_built_in %}
      {% do post_snapshot(build_snapshot_staging_table(lauter_strategy_of_snapshot(true), no_rows, table)) %}
    {% else %}
      {% set staged = lauter_stage_model(table, no_rows, 'sql') %}
      {% if model.resource_type == 'model' %}{% do added.extend(lauter_columns_for_readers(staged, table)) %}{% endif %}
      {% do adapter.drop_relation(staged) %}
    {% endif %}
    {% do adapter.undo_transaction() %}
  {% endif %}
  {% if added %}
    {% do lauter_begin() %}
    {% do alter_relation_add_remove_columns(table, added, none) %}
    {% do adapter.commit() %}
  {% endif %}
  {% call noop_statement('main', 'UNCHANGED (--empty and --sample leave its rows alone)', 'UNCHANGED', 0) -%}
    {{ compiled_code }}
  {%- endcall %}
{% endmacro %}

{# The query may need what a pre-hook prepares. But one that names the table may delete its rows, and not every engine
   can undo that. #}
{% macro lauter_run_harmless_pre_hooks() %}
  {% set names_table = '(?i)(?<!\\w)' ~ modules.re.escape(this.identifier) ~ '(?!\\w)' %}
  {% for inside_transaction in [false, true] %}
    {% for hook in pre_hooks if hook['transaction'] == inside_transaction %}
      {# A macro in the hook may send statements while it renders. #}
      {% do lauter_begin() %}
      {% set hook_sql = render(hook['sql']) | trim %}
      {% if not inside_transaction %}{% do adapter.undo_transaction() %}{% endif %}
      {% if hook_sql and not modules.re.search(names_table, hook_sql) %}
        {% call statement(auto_begin=inside_transaction) %}{{ hook_sql }}{% endcall %}
      {% endif %}
    {% endfor %}
  {% endfor %}
{% endmacro %}

{# The new columns that a real run would add, which the models below may read already. #}
{% macro lauter_columns_for_readers(staged, table) %}
  {% set on_change = 'append_new_columns' if should_full_refresh()
                     else incremental_validate_on_schema_change(config.get('on_schema_change'), default='ignore') %}
  {% if on_change == 'fail' %}{% do process_schema_changes(on_change, staged, table) %}{% endif %}
  {{ return([] if on_change in ['fail', 'ignore'] else check_for_schema_changes(staged, table)['source_not_in_target']) }}
{% endmacro %}
