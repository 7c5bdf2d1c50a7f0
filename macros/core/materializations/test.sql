{# A data test: `main` is one row of `failures`, `should_warn` and `should_error`. #}
{% materialization test, default %}
  {% set failing_rows = get_limit_subquery_sql(sql, config.get('limit')) %}
  {% if flags.REQUIRE_SQL_HEADER_IN_TEST_CONFIGS and config.get('sql_header') %}
    {% call statement('header', auto_begin=false) %}{{ config.get('sql_header') }}{% endcall %}
  {% endif %}
  {% set stored = [lauter_store_failures(failing_rows)] if should_store_failures() else [] %}
  {% call statement('main', fetch_result=true, auto_begin=false) -%}
    {{ get_test_sql('select * from ' ~ stored[0] if stored else failing_rows,
                    config.get('fail_calc'), config.get('warn_if'), config.get('error_if'), limit=none) }}
  {%- endcall %}
  {{ return({'relations': stored}) }}
{% endmaterialization %}

{% macro lauter_store_failures(failing_rows) %}
  {% set kind = config.get('store_failures_as') or 'table' %}
  {% if kind not in ['table', 'view'] %}
    {% do exceptions.raise_compiler_error(
        "store_failures_as must be 'ephemeral', 'table' or 'view', not '" ~ kind ~ "'") %}
  {% endif %}
  {% set audit = api.Relation.create(database, schema, model['alias'], kind) %}
  {% call(relation) lauter_build_relation(audit, failing_rows, name='store_failures') -%}
    {{ get_create_sql(relation, failing_rows) }}
  {%- endcall %}
  {% do adapter.commit() %}
  {{ return(audit) }}
{% endmacro %}

{% macro default__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) -%}
select
  {{ fail_calc }} as failures
  {%- for name, condition in [('should_warn', warn_if), ('should_error', error_if)] %},
  {{ fail_calc }} {{ condition }} as {{ name }}
  {%- endfor %}
from (
{{ default__get_limit_sql(main_sql, limit) }}
) dbt_internal_test
{%- endmacro %}
