{% materialization seed, default %}
  {% set table = this.incorporate(type='table') %}
  {% set existing = load_cached_relation(table) %}
  {% if existing is not none and not existing.is_table %}
    {% do exceptions.raise_compiler_error(
        "the seed cannot be loaded into " ~ existing.render() ~ ", which is a " ~ existing.type ~ "; drop it first") %}
  {% endif %}
  {% set refresh = should_full_refresh() %}
  {% set csv = load_agate_table() %}
  {% set row_count = 0 if flags.EMPTY and flags.WHICH == 'seed' else csv.rows | length %}
  {% do store_result('agate_table', response='OK', agate_table=csv) %}

  {% do lauter_run_pre_hooks() %}
  {% set prepare_sql = create_csv_table(model, csv) if existing is none
         else reset_csv_table(model, refresh, existing, csv) %}
  {% set load_sql = load_csv_rows(model, csv) if row_count else '' %}
  {% set verb = 'CREATE' if refresh else 'INSERT' %}
  {% call noop_statement('main', verb ~ ' ' ~ row_count, verb, row_count) -%}
    {{ get_csv_sql(prepare_sql, load_sql) }};
  {%- endcall %}

  {% do lauter_annotate(table, existing, refresh) %}
  {% if refresh or existing is none %}{% do create_indexes(table) %}{% endif %}
  {{ return(lauter_finish(table)) }}
{% endmaterialization %}

{% macro lauter_seed_table_sql(table, model, agate_table) %}
  {% set declared = model['config'].get('column_types') or {} %}
  {% set columns = [] %}
  {% for name in agate_table.column_names %}
    {% set type = declared[name] if name in declared else adapter.convert_type(agate_table, loop.index0) %}
    {% do columns.append(get_seed_column_quoted_csv(model, [name]) ~ ' ' ~ type) %}
  {% endfor %}
  {{ return('create table ' ~ table.render() ~ ' (' ~ columns | join(', ') ~ ')') }}
{% endmacro %}

{# This macro and the next two run their SQL, and return it for target/run. #}
{% macro default__create_csv_table(model, agate_table) %}
  {% set ddl = lauter_seed_table_sql(this, model, agate_table) %}
  {% do lauter_execute(ddl) %}
  {{ return(ddl) }}
{% endmacro %}

{% macro default__reset_csv_table(model, full_refresh, old_relation, agate_table) %}
  {% if not full_refresh %}
    {% do adapter.check_seed_fits(old_relation, agate_table) %}
    {% do lauter_prepare_indexes_for_deletes(old_relation) %}
    {% do adapter.truncate_relation(old_relation) %}
    {{ return('truncate table ' ~ old_relation.render()) }}
  {% endif %}
  {% do lauter_begin() %}
  {% do adapter.drop_relation(old_relation) %}
  {{ return(create_csv_table(model, agate_table)) }}
{% endmacro %}

{# Inserts the rows in batches, as bound values. The first batch's SQL stands for them all. #}
{% macro default__load_csv_rows(model, agate_table) %}
  {% set names = agate_table.column_names %}
  {% set insert = 'insert into ' ~ this.render() ~ ' (' ~ get_seed_column_quoted_csv(model, names) ~ ') values ' %}
  {% set placeholders = '(' ~ ([get_binding_char() | trim] * (names | length)) | join(',') ~ ')' %}
  {% set first = namespace(sql='') %}
  {% for rows in agate_table.rows | batch(get_batch_size()) %}
    {% set values = [] %}
    {% for row in rows %}{% do values.extend(row) %}{% endfor %}
    {% set batch_sql = insert ~ ([placeholders] * (rows | length)) | join(',') %}
    {% do adapter.add_query(batch_sql, bindings=values, abridge_sql_log=true) %}
    {% if loop.first %}{% set first.sql = batch_sql %}{% endif %}
  {% endfor %}
  {{ return(first.sql) }}
{% endmacro %}

{% macro get_seed_column_quoted_csv(model, column_names) -%}
  {%- for name in column_names -%}
    {{ adapter.quote_seed_column(name | string, model['config'].get('quote_columns')) }}{{ ', ' if not loop.last }}
  {%- endfor -%}
{%- endmacro %}

{% macro default__get_csv_sql(create_or_truncate_sql, insert_sql) -%}
{{ create_or_truncate_sql }};
{{ insert_sql }}
{%- endmacro %}

{% macro default__get_batch_size() %}{{ return(10000) }}{% endmacro %}

{% macro default__get_binding_char() %}%s{% endmacro %}
