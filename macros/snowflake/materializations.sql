{# Every materialization runs under the node's query tag and warehouse. Python models are not among them. #}

{% macro lauter_in_own_session() %}
  {% set warehouse = config.get('snowflake_warehouse') %}
  {% set switches = warehouse and warehouse != target.warehouse %}
  {% set earlier_tag = set_query_tag() %}
  {% if switches %}{% do adapter.use_warehouse(warehouse) %}{% endif %}
  {% set result = varargs[0](*varargs[1:]) %}
  {% if switches %}{% do adapter.use_warehouse(none) %}{% endif %}
  {% do unset_query_tag(earlier_tag) %}
  {{ return(result) }}
{% endmacro %}

{% materialization table, adapter='snowflake' %}
  {{ return(lauter_in_own_session(lauter_materialize_table, sql, 'sql')) }}
{% endmaterialization %}

{% materialization incremental, adapter='snowflake' %}
  {{ return(lauter_in_own_session(lauter_materialize_incremental, sql, 'sql')) }}
{% endmaterialization %}

{% materialization view, adapter='snowflake' %}
  {{ return(lauter_in_own_session(snowflake__create_or_replace_view)) }}
{% endmaterialization %}

{% materialization dynamic_table, adapter='snowflake' %}
  {{ return(lauter_in_own_session(lauter_materialize_dynamic_table)) }}
{% endmaterialization %}

{% materialization snapshot, adapter='snowflake' %}
  {{ return(lauter_in_own_session(materialization_snapshot_default)) }}
{% endmaterialization %}

{% materialization test, adapter='snowflake' %}
  {{ return(lauter_in_own_session(materialization_test_default)) }}
{% endmaterialization %}

{# The commit is for a project whose own `load_csv_rows` makes none. #}
{% materialization seed, adapter='snowflake' %}
  {% set result = lauter_in_own_session(materialization_seed_default) %}
  {% if adapter.dispatch('load_csv_rows', 'dbt') != snowflake__load_csv_rows %}{% do run_query('commit') %}{% endif %}
  {{ return(result) }}
{% endmaterialization %}

{% macro snowflake__create_or_replace_view() %}
  {% set view = this.incorporate(type='view') %}
  {% set existing = load_cached_relation(view) %}
  {% do lauter_run_pre_hooks() %}
  {% if existing is none or existing.is_view %}
    {% do lauter_execute(get_create_view_as_sql(view, sql), 'main') %}
  {% else %}
    {% call(relation) lauter_build_relation(view, sql) %}{{ get_create_view_as_sql(relation, sql) }}{% endcall %}
  {% endif %}
  {% do apply_grants(view, config.get('grants'), should_revoke=should_revoke(existing)) %}
  {% do persist_docs(view, model, for_columns=false) %}
  {{ return(lauter_finish(view)) }}
{% endmacro %}

{# dbt-snowflake makes no backups, so a relation of such a name is someone else's. #}
{% macro snowflake__lauter_drop_dbt_leftovers(relation) %}{% endmacro %}

{% macro get_current_query_tag() %}
  {{ return(run_query("show parameters like 'query_tag' in session").rows[0]['value']) }}
{% endmacro %}

{% macro set_query_tag() %}{{ return(adapter.dispatch('set_query_tag', 'dbt')()) }}{% endmacro %}

{% macro unset_query_tag(original_query_tag) %}
  {{ return(adapter.dispatch('unset_query_tag', 'dbt')(original_query_tag)) }}
{% endmacro %}

{# The tag travels with each statement, so it costs none of its own and cannot outlast a failed node. #}
{% macro snowflake__set_query_tag() %}
  {{ return(adapter.tag_queries(config.get('query_tag')) if config.get('query_tag') else none) }}
{% endmacro %}

{# A project may override only `set_query_tag`, with an `alter session`. #}
{% macro snowflake__unset_query_tag(original_query_tag) %}
  {% if config.get('query_tag') and not adapter.tag_queries(none) %}
    {% do run_query('alter session ' ~ ('set query_tag = ' ~ lauter_text(original_query_tag) if original_query_tag else 'unset query_tag')) %}
  {% endif %}
{% endmacro %}

{% macro snowflake__lauter_claim(names, holder) %}
  {% do log("Snowflake has no locks for a run to hold, and commits DDL at once: keep other runs off these models, "
            ~ "and expect no build to be undone when its post-hook fails", info=true) %}
  {{ return(none) }}
{% endmacro %}
