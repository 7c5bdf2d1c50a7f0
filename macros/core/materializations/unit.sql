{# A unit test: `main` holds the actual and the expected rows, told apart by `actual_or_expected`. #}
{% materialization unit, default %}
  {% set probe = make_temp_relation(this.incorporate(type='table')) %}
  {% do run_query(get_create_table_as_sql(true, probe, get_empty_subquery_sql(sql))) %}
  {% set types, quoted = lauter_index_columns(get_columns_for_unit_tests(probe)) %}
  {% do adapter.drop_relation(probe) %}

  {% set rows = config.get('expected_rows') or [] %}
  {% set compared = [] %}
  {% for name in lauter_fixture_columns(rows) or types %}
    {% do lauter_check_fixture_column(name, types) %}
    {% do compared.append(quoted[name]) %}
  {% endfor %}

  {% set expected = config.get('expected_sql') or get_expected_sql(rows, types, quoted) %}
  {% call statement('main', fetch_result=true, auto_begin=false) -%}
    {{ get_unit_test_sql(sql, expected, compared) }}
  {%- endcall %}
  {% do adapter.commit() %}
  {{ return({'relations': []}) }}
{% endmaterialization %}

{% macro default__get_unit_test_sql(main_sql, expected_fixture_sql, expected_column_names) -%}
with
{%- for side, query in [('actual', main_sql), ('expected', expected_fixture_sql)] %}
dbt_internal_unit_test_{{ side }} as (
select {{ expected_column_names | join(', ') }}, {{ dbt.string_literal(side) }} as {{ adapter.quote('actual_or_expected') }}
from (
{{ query }}
) _dbt_internal_unit_test_{{ side }}
){{ ',' if loop.first }}
{%- endfor %}
select * from dbt_internal_unit_test_actual
union all
select * from dbt_internal_unit_test_expected
{%- endmacro %}
