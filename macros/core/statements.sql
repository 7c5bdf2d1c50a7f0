{# Sending SQL to the warehouse. #}

{# Runs the body of the call block. A named statement keeps its result for `load_result`, and the
   one named `main` is also written to target/run. Does nothing while parsing. #}
{% macro statement(name=None, fetch_result=False, auto_begin=True, language='sql') -%}
  {%- if execute -%}
    {%- set code = caller() -%}
    {%- if name == 'main' %}{% do write(code) %}{% endif -%}
    {%- if language == 'sql' -%}
      {%- set response, rows = adapter.execute(code, auto_begin=auto_begin, fetch=fetch_result) -%}
    {%- elif language == 'python' -%}
      {%- set response, rows = submit_python_job(model, code), none -%}
    {%- else -%}
      {%- do exceptions.raise_compiler_error("a statement is written in 'sql' or 'python', not '" ~ language ~ "'") -%}
    {%- endif -%}
    {%- if name is not none %}{% do store_result(name, response=response, agate_table=rows) %}{% endif -%}
  {%- endif -%}
{%- endmacro %}

{# Records the body as `statement` would, with a made-up result, and runs nothing. #}
{% macro noop_statement(name=None, message=None, code=None, rows_affected=None, res=None) -%}
  {%- set body = caller() -%}
  {%- if name == 'main' %}{% do write(body) %}{% endif -%}
  {%- if name is not none -%}
    {%- do store_raw_result(name, agate_table=res, code=code, message=message, rows_affected=rows_affected) -%}
  {%- endif -%}
{%- endmacro %}

{# The rows of a query. Joins the open transaction, but starts none. #}
{% macro run_query(sql) %}
  {% call statement('run_query_statement', auto_begin=false, fetch_result=true) %}{{ sql }}{% endcall %}
  {{ return(load_result('run_query_statement').table) }}
{% endmacro %}

{# Whether the relation has a row, or one that meets the condition. #}
{% macro lauter_has_rows(relation, condition=none) %}
  {% set query = 'select 1 as found from ' ~ relation ~ (' where ' ~ condition if condition else '') %}
  {{ return(run_query(get_limit_subquery_sql(query, 1)).rows | length > 0) }}
{% endmacro %}

{# Runs `sql` inside the transaction, starting one if none is open. #}
{% macro lauter_execute(sql, name=none) -%}
  {%- call statement(name) %}{{ sql }}{% endcall -%}
{%- endmacro %}

{# Makes sure that a transaction is open, for steps such as `drop_relation` that start none. #}
{% macro lauter_begin() -%}
  {%- do lauter_execute('select 1') -%}
{%- endmacro %}

{# Any text as a SQL string. #}
{% macro lauter_literal(text) -%}
  '{{ dbt.escape_single_quotes(text | string) }}'
{%- endmacro %}

{# The `default__` form of a macro that only an engine can supply. A project that uses it still parses. #}
{% macro lauter_unsupported(feature) %}
  {% if not execute %}{{ return('') }}{% endif %}
  {% do exceptions.raise_not_implemented("the " ~ adapter.type() ~ " adapter does not support " ~ feature) %}
{% endmacro %}
