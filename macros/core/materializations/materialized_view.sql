{% materialization materialized_view, default %}
  {% set view = this.incorporate(type='materialized_view') %}
  {% set existing = load_cached_relation(view) %}
  {% set staged = make_intermediate_relation(view) %}
  {% set backup = make_backup_relation(view, (existing or view).type) %}

  {% do materialized_view_setup(backup, staged, pre_hooks) %}
  {% if existing is not none and lauter_swaps_materialized_view(existing) %}
    {% do lauter_swap_materialized_view(existing, view) %}
  {% else %}
    {% set ddl = materialized_view_get_build_sql(existing, view, backup, staged) %}
    {% do materialized_view_execute_build_sql(ddl, existing, view, post_hooks) if ddl else materialized_view_execute_no_op(view) %}
  {% endif %}
  {% do materialized_view_teardown(backup, staged, post_hooks) %}
  {{ return({'relations': [view]}) }}
{% endmaterialization %}

{# Whether to build it afresh beside `existing`, and swap the two as tables are swapped. #}
{% macro default__lauter_swaps_materialized_view(existing) %}{{ return(false) }}{% endmacro %}

{% macro lauter_swap_materialized_view(existing, view) %}
  {% do run_hooks(pre_hooks, inside_transaction=true) %}
  {% call(relation) lauter_build_relation(view, sql) %}{{ get_create_materialized_view_as_sql(relation, sql) }}{% endcall %}
  {% do lauter_annotate(view, existing) %}
  {% do run_hooks(post_hooks, inside_transaction=true) %}
  {% do adapter.commit() %}
{% endmacro %}

{% macro materialized_view_setup(backup_relation, intermediate_relation, pre_hooks) %}
  {% for leftover in [backup_relation, intermediate_relation] %}
    {% do drop_relation_if_exists(load_cached_relation(leftover)) %}
  {% endfor %}
  {% do run_hooks(pre_hooks, inside_transaction=false) %}
{% endmacro %}

{# SQL that creates, replaces, refreshes or alters the view. Empty if it is to be left alone. #}
{% macro materialized_view_get_build_sql(existing_relation, target_relation, backup_relation, intermediate_relation) %}
  {% set old, new = existing_relation, target_relation %}
  {% if old is none %}{{ return(get_create_materialized_view_as_sql(new, sql)) }}{% endif %}
  {% if should_full_refresh() or not old.is_materialized_view %}{{ return(get_replace_sql(old, new, sql)) }}{% endif %}

  {% set changes = get_materialized_view_configuration_changes(old, config) %}
  {% if changes is none %}{{ return(refresh_materialized_view(new)) }}{% endif %}

  {% set policy = config.get('on_configuration_change') %}
  {% if policy == 'apply' %}
    {{ return(get_alter_materialized_view_as_sql(new, changes, sql, old, backup_relation, intermediate_relation)) }}
  {% endif %}
  {% set news = "the query or the config of " ~ new.render() ~ " has changed, and on_configuration_change is '" ~ policy ~ "'" %}
  {% if policy != 'continue' %}{% do exceptions.raise_fail_fast_error(news) %}{% endif %}
  {% do exceptions.warn(news ~ ", so it stays as it was") %}
  {{ return('') }}
{% endmacro %}

{% macro materialized_view_execute_build_sql(build_sql, existing_relation, target_relation, post_hooks) %}
  {% do run_hooks(pre_hooks, inside_transaction=true) %}
  {% do lauter_execute(build_sql, 'main') %}
  {% do lauter_annotate(target_relation, existing_relation, rebuilt=false) %}
  {% do run_hooks(post_hooks, inside_transaction=true) %}
  {% do adapter.commit() %}
{% endmacro %}

{% macro materialized_view_execute_no_op(target_relation) %}
  {% do adapter.commit() %}
  {% do store_raw_result('main', code='skip', message='skip ' ~ target_relation, rows_affected='-1') %}
{% endmacro %}

{% macro materialized_view_teardown(backup_relation, intermediate_relation, post_hooks) %}
  {% for scratch in [backup_relation, intermediate_relation] %}{% do adapter.drop_relation(scratch) %}{% endfor %}
  {% do run_hooks(post_hooks, inside_transaction=false) %}
{% endmacro %}

{% macro default__refresh_materialized_view(relation) %}
  {% do lauter_unsupported('refreshing a materialized view') %}
{% endmacro %}

{% macro default__get_materialized_view_configuration_changes(existing_relation, new_config) %}
  {% do lauter_unsupported('comparing the config of a materialized view') %}
{% endmacro %}

{% macro default__get_alter_materialized_view_as_sql(
    relation, configuration_changes, sql, existing_relation, backup_relation, intermediate_relation) %}
  {% do lauter_unsupported('altering a materialized view') %}
{% endmacro %}
