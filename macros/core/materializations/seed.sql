{% materialization seed, default %}
  {% set table = this.incorporate(type='table') %}
  {% set existing = load_cached_relation(table) %}
  {% if existing is not none and not existing.is_table %}
    {% do exceptions.raise_compiler_error(
        "the seed cannot be loaded into " ~ existing.render() ~ ", which is a " ~ existing.type ~ "; drop it first") %}
  {% endif %}
  {% set csv = load_agate_table() %}
  {% set row_count = 0 if flags.EMPTY and flags.WHICH == 'seed' else csv.rows | length %}
  {% do store_result('agate_table', response='OK', agate_table=csv) %}

  {% do lauter_run_pre_hooks() %}
  {% set refresh = should_full_refresh() or (existing is not none and lauter_seed_has_changed(model, existing, csv)) %}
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

{# The type of each of the seed's columns, by name. #}
{% macro default__lauter_seed_types(model, agate_table) %}
  {% set declared = model['config'].get('column_types') or {} %}
  {% set types = {} %}
  {% for name in agate_table.column_names %}
    {% do types.update({name: declared[name] if name in declared else adapter.convert_type(agate_table, loop.index0)}) %}
  {% endfor %}
  {{ return(types) }}
{% endmacro %}

{% macro lauter_seed_table_sql(table, model, agate_table) %}
  {% set columns = [] %}
  {% for name, type in lauter_seed_types(model, agate_table).items() %}
    {% do columns.append(get_seed_column_quoted_csv(model, [name]) ~ ' ' ~ type) %}
  {% endfor %}
  {{ return('create table ' ~ table.render() ~ ' (' ~ columns | join(', ') ~ ')') }}
{% endmacro %}

{# Whether the seed's table must be made anew, because the file or `column_types` now give it other columns.
   The warehouse is asked once for each seed. #}
{% macro lauter_seed_has_changed(model, table, agate_table) %}
  {% if load_result('lauter_seed_table') is none %}
    {% do store_raw_result('lauter_seed_table', 'fits' if lauter_seed_table_fits(model, table, agate_table) else 'changed') %}
  {% endif %}
  {{ return(load_result('lauter_seed_table').response | string == 'changed') }}
{% endmacro %}

{# The order of columns does not matter, and a column without values suits any type. A table that is kept by
   `full_refresh: false` may have more columns than the file. #}
{% macro default__lauter_seed_table_fits(model, table, agate_table) %}
  {% set declared = model['config'].get('column_types') or {} %}
  {% set held = lauter_column_type_names(table) %}
  {% set types = lauter_seed_types(model, agate_table) %}
  {% if held | length > types | length and model['config'].get('full_refresh') is not false %}{{ return(false) }}{% endif %}
  {% set folded, in_doubt = {}, {} %}
  {% for name, type in held.items() %}{% do folded.update({name | lower: type}) %}{% endfor %}
  {% for name, type in types.items() %}
    {% set is_quoted = get_seed_column_quoted_csv(model, [name]) != name %}
    {% set held_type = held.get(name) if is_quoted else folded.get(name | trim | lower) %}
    {% set suits_any_type = name not in declared and adapter.seed_column_is_blank(agate_table, loop.index0) %}
    {% if held_type is none or not (suits_any_type or lauter_is_plainly_one_type(held_type | lower, type | lower)) %}
      {% do in_doubt.update({loop.index0: suits_any_type}) %}
    {% endif %}
  {% endfor %}
  {% if not in_doubt %}{{ return(true) }}{% endif %}

  {# Only the warehouse knows all the names of its types, and how it cuts a long name. So it is given an empty
     table to describe. #}
  {% set trial = make_intermediate_relation(this).incorporate(type='table') %}
  {% do drop_relation_if_exists(load_cached_relation(trial)) %}
  {% do lauter_execute(lauter_seed_table_sql(trial, model, agate_table)) %}
  {% set wanted = lauter_column_type_names(trial).items() | list %}
  {% do lauter_execute('drop table ' ~ trial.render()) %}
  {% for position, suits_any_type in in_doubt.items() %}
    {% set name, type = wanted[position] %}
    {% if name not in held or (held[name] != type and not suits_any_type) %}{{ return(false) }}{% endif %}
  {% endfor %}
  {{ return(true) }}
{% endmacro %}

{# For each of the table's columns, by name, text that tells its type and sizes from any other. #}
{% macro default__lauter_column_type_names(table) %}
  {% set types = {} %}
  {% for column in adapter.get_columns_in_relation(table) %}
    {% set sizes = [column.char_size, column.numeric_precision, column.numeric_scale] | select | join(',') %}
    {% do types.update({column.name: column.dtype ~ ('(' ~ sizes ~ ')' if sizes)}) %}
  {% endfor %}
  {{ return(types) }}
{% endmacro %}

{# True if the names are the same, or the usual synonyms. False says nothing. #}
{% macro lauter_is_plainly_one_type(first, second) %}
  {% set synonyms = {'int': 'integer', 'float8': 'double', 'double precision': 'double', 'varchar': 'text',
                     'timestamp without time zone': 'timestamp'} %}
  {{ return(synonyms.get(first, first) == synonyms.get(second, second)) }}
{% endmacro %}

{# Whether the engine's own form of a dispatched macro runs, and not a project's. #}
{% macro lauter_is_built_in(name) %}
  {% set chosen = adapter.dispatch(name, 'dbt') %}
  {{ return(context[name] is sameas dbt[name]
            and (chosen is sameas dbt[adapter.type() ~ '__' ~ name] or chosen is sameas dbt['default__' ~ name])) }}
{% endmacro %}

{# This macro and the next two run their SQL, and return it for target/run. #}
{% macro default__create_csv_table(model, agate_table) %}
  {% set ddl = lauter_seed_table_sql(this, model, agate_table) %}
  {% do lauter_execute(ddl) %}
  {{ return(ddl) }}
{% endmacro %}

{% macro default__reset_csv_table(model, full_refresh, old_relation, agate_table) %}
  {% if not full_refresh and not lauter_seed_has_changed(model, old_relation, agate_table) %}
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
