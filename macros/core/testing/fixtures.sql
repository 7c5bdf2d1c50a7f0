{# The rows of a unit test as SQL. Column names match whatever their case. #}

{# An input. Without types, it takes the columns of the relation that it stands for. #}
{% macro get_fixture_sql(rows, column_name_to_data_types) %}
  {% if column_name_to_data_types %}
    {% set types, quoted = column_name_to_data_types, {} %}
  {% else %}
    {% set original = defer_relation if defer_relation and load_relation(this) is none else this %}
    {% set types, quoted = lauter_index_columns(get_columns_for_unit_tests(original)) %}
  {% endif %}
  {% if not types %}
    {% do exceptions.raise_compiler_error("the input '" ~ model.name ~ "' takes its columns from " ~ this
        ~ ", which does not exist; build it first, for example with `run --empty`") %}
  {% endif %}
  {% do validate_fixture_rows(rows, none) %}
  {{ return(lauter_rows_sql(rows or [{}], types | list, types, quoted) ~ ('' if rows else '\nwhere 1 = 0')) }}
{% endmacro %}

{% macro get_expected_sql(rows, column_name_to_data_types, column_name_to_quoted) %}
  {% if not rows %}{{ return('select * from dbt_internal_unit_test_actual where 1 = 0') }}{% endif %}
  {# The model's type could round an expected value to the very one that the model gives. Then both take a finer type. #}
  {% set types = column_name_to_data_types.copy() %}
  {% for row in rows %}
    {% for name, value in row.items() if value is not none and name | lower in types %}
      {% do types.update({name | lower: adapter.lauter_type_for_literal(value, types[name | lower])}) %}
    {% endfor %}
  {% endfor %}
  {{ return(lauter_rows_sql(rows, lauter_fixture_columns(rows), types, column_name_to_quoted, is_strict=true)) }}
{% endmacro %}

{# One `select` a row, each with all of `names` in that order. What a row leaves out is null. With `is_strict`,
   a value that is none of its type is an error; some engines' `safe_cast` would make it null. #}
{% macro lauter_rows_sql(rows, names, types, quoted, is_strict=false) -%}
  {%- for row in rows -%}
    {%- set values = format_row(row, types) -%}
    {%- for name, value in values.items() | list if is_strict -%}
      {%- do values.update({name: modules.re.sub('^\\s*try_cast\\(', 'cast(', value)}) -%}
    {%- endfor -%}
    {{ 'select ' if loop.first else '\nunion all\nselect ' }}
    {%- for name in names -%}
      {{ (values[name] if name in values else safe_cast('null', types[name])) | trim }} as {{ quoted.get(name, name) }}
      {{- ', ' if not loop.last }}
    {%- endfor -%}
  {%- endfor -%}
{%- endmacro %}

{# A row's values as typed SQL, by lower-case name. Text is not cut to its column's length. #}
{% macro format_row(row, column_name_to_data_types) %}
  {% set expressions = {} %}
  {% for name, value in row.items() %}
    {% do lauter_check_fixture_column(name | lower, column_name_to_data_types) %}
    {% set type = column_name_to_data_types[name | lower] %}
    {% if value is none %}
      {% set value = 'null' %}
    {% elif value is string or (value is not number and value is not sequence) %}
      {% set value = dbt.string_literal(dbt.escape_single_quotes(value | string)) %}
      {% set type = type.split('(')[0] if 'varying' in type else type %}
    {% endif %}
    {% do expressions.update({name | lower: safe_cast(value, type)}) %}
  {% endfor %}
  {{ return(expressions) }}
{% endmacro %}

{% macro lauter_check_fixture_column(name, types) %}
  {% if name not in types %}
    {% set fixture = 'the expected output' if model.resource_type == 'unit_test' else "the input '" ~ model.name ~ "'" %}
    {% do exceptions.raise_compiler_error(
        fixture ~ " has no column '" ~ name ~ "'; its columns are " ~ types | join(', ')) %}
  {% endif %}
{% endmacro %}

{# The lower-case names that any of the rows uses, in order of first use. #}
{% macro lauter_fixture_columns(rows) %}
  {% set names = [] %}
  {% for row in rows %}{% do names.extend(row.keys() | map('lower')) %}{% endfor %}
  {{ return(names | unique | list) }}
{% endmacro %}

{# The columns' types and their quoted names, both by lower-case name. #}
{% macro lauter_index_columns(columns) %}
  {% set types, quoted = {}, {} %}
  {% for column in columns %}
    {% do types.update({column.name | lower: column.data_type if column.is_string() else column.lauter_exact_type or column.data_type}) %}
    {% do quoted.update({column.name | lower: column.quoted}) %}
  {% endfor %}
  {{ return((types, quoted)) }}
{% endmacro %}

{% macro default__get_columns_for_unit_tests(relation) %}
  {{ return(adapter.get_columns_in_relation(relation)) }}
{% endmacro %}

{# For engines that cannot express every row. #}
{% macro default__validate_fixture_rows(rows, row_number) %}{% endmacro %}
