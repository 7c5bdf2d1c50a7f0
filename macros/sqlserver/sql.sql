{# Cross-database functions, tests' queries and user-defined functions. A condition is no value in T-SQL. #}

{% macro sqlserver__get_limit_sql(sql, limit) %}
  {{ return(sql if limit is none or limit == -1 else adapter.limit_rows(sql, limit)) }}
{% endmacro %}

{% macro sqlserver__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) -%}
select
  {{ fail_calc }} as failures
  {%- for name, condition in [('should_warn', warn_if), ('should_error', error_if)] %},
  cast(case when {{ fail_calc }} {{ condition }} then 1 else 0 end as bit) as {{ name }}
  {%- endfor %}
from (
{{ sqlserver__get_limit_sql(main_sql, limit) }}
) as dbt_internal_test
{%- endmacro %}

{% macro sqlserver__validate_sql(sql) %}
  {% do lauter_execute(get_empty_subquery_sql(sql), 'validate_sql') %}
  {{ return(load_result('validate_sql')) }}
{% endmacro %}

{# `is distinct from` came only with SQL Server 2022. #}
{% macro sqlserver__lauter_differs(left, right) %}exists (select {{ left }} except select {{ right }}){% endmacro %}

{% macro sqlserver__lauter_same(left, right) -%}
  ({{ left }} = {{ right }} or {{ left }} is null and {{ right }} is null)
{%- endmacro %}

{% macro sqlserver__equals(expr1, expr2) -%}
  ({{ 'not ' ~ lauter_differs(expr1, expr2) if adapter.behavior.enable_truthy_nulls_equals_macro.no_warn else expr1 ~ ' = ' ~ expr2 }})
{%- endmacro %}

{% macro sqlserver__current_timestamp() %}cast(sysdatetime() as datetime2(6)){% endmacro %}

{% macro sqlserver__current_timestamp_backcompat() %}{{ dbt.current_timestamp() }}{% endmacro %}

{% macro sqlserver__current_timestamp_in_utc_backcompat() %}cast(sysutcdatetime() as datetime2(6)){% endmacro %}

{% macro sqlserver__date(year, month, day) %}datefromparts({{ year }}, {{ month }}, {{ day }}){% endmacro %}

{% macro sqlserver__dateadd(datepart, interval, from_date_or_timestamp) %}
  dateadd({{ datepart }}, {{ interval }}, cast({{ from_date_or_timestamp }} as datetime2(6)))
{% endmacro %}

{# Counts whole periods from the first day of 1900, which was a Monday, or within a day from its midnight. #}
{% macro sqlserver__date_trunc(datepart, date) -%}
  {%- if datepart | lower in ['hour', 'minute', 'second', 'millisecond'] -%}
    {%- set midnight = 'cast(cast(' ~ date ~ ' as date) as datetime2(6))' -%}
    dateadd({{ datepart }}, datediff({{ datepart }}, {{ midnight }}, {{ date }}), {{ midnight }})
  {%- else -%}
    cast(dateadd({{ datepart }}, datediff({{ datepart }}, 0, {{ date }}), 0) as date)
  {%- endif -%}
{%- endmacro %}

{% macro sqlserver__concat(fields) %}{{ 'concat(' ~ fields | join(', ') ~ ')' if fields | length > 1 else fields[0] }}{% endmacro %}

{% macro sqlserver__hash(field) -%}
  lower(convert(varchar(50), hashbytes('md5', coalesce(convert(varchar(8000), {{ field }}), '')), 2))
{%- endmacro %}

{% macro sqlserver__length(expression) %} len({{ expression }}){% endmacro %}

{% macro sqlserver__position(substring_text, string_text) %} charindex({{ substring_text }}, {{ string_text }}){% endmacro %}

{# The parts become the elements of some XML, in which two characters need escapes. #}
{% macro sqlserver__split_part(string_text, delimiter_text, part_number) %}
  {%- set escaped = "replace(replace(%s, '&', '&amp;'), '<', '&lt;')" -%}
  {%- set place = part_number if part_number | int >= 0 else 'last() + 1 - ' ~ -(part_number | int) -%}
  ltrim(cast('<p>' + replace({{ escaped % string_text }}, {{ escaped % delimiter_text }}, '</p><p>') + '</p>' as xml).value('(/p[{{ place }}])[1]', 'varchar(8000)'))
{% endmacro %}

{% macro sqlserver__safe_cast(field, type) %} try_cast({{ field | int if field is boolean else field }} as {{ type }}) {% endmacro %}

{% macro sqlserver__cast_bool_to_text(field) %} case {{ field }} when 1 then 'true' when 0 then 'false' end {% endmacro %}

{% macro sqlserver__any_value(expression) %}min({{ expression }}){% endmacro %}

{% macro sqlserver__bool_or(expression) %}cast(max(case when {{ expression }} then 1 else 0 end) as bit){% endmacro %}

{% macro sqlserver__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {%- if limit_num %}{% do lauter_unsupported("listagg's `limit_num`") %}{% endif -%}
  string_agg({{ measure }}, {{ delimiter_text }}){{ ' within group (' ~ order_by_clause ~ ')' if order_by_clause }}
{%- endmacro %}

{% macro sqlserver__array_construct(inputs, data_type) %}json_array({{ inputs | join(', ') }}){% endmacro %}

{% macro sqlserver__array_append(array, new_element) %}json_modify({{ array }}, 'append $', {{ new_element }}){% endmacro %}

{% macro sqlserver__array_concat(array_1, array_2) %}{% do lauter_unsupported('array_concat') %}{% endmacro %}

{# A subquery may not be ordered. #}
{% macro sqlserver__generate_series(upper_bound) %}
  {{ return(default__generate_series(upper_bound).rpartition('order by')[0]) }}
{% endmacro %}

{% macro sqlserver__scalar_function_sql(target_relation) -%}
  {%- if model.config.get('volatility') %}{% do unsupported_volatility_warning(model.config.get('volatility')) %}{% endif -%}
  {%- set ddl -%}
create or alter function {{ target_relation.include(database=false).render() }} (
    {%- for argument in model.arguments -%}
      @{{ argument.name }} {{ argument.data_type }}
      {{- ' = ' ~ argument.default_value if argument.get('default_value') is not none }}{{ ', ' if not loop.last }}
    {%- endfor -%}
) returns {{ model.returns.data_type }} as
begin
return {{ model.compiled_code }}
end
  {%- endset -%}
  {{ lauter_exec_in(target_relation.database, ddl) }}
{%- endmacro %}
