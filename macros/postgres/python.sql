{# A Python model gets its inputs, and gives its result, as CSV files: see runtime/python/run_model.py. #}

{% macro postgres__lauter_python_write_file(path, relations, result_schema) %}
  {% set listing = [] %}
  {% for relation in relations %}
    {% set file = loop.index ~ '.csv' %}
    {% set fields = [] %}
    {% for name, type, item_type in run_query(lauter_python_columns_sql(relation)) %}
      {% set field, portable_type = lauter_python_field(relation, adapter.quote(name), type, item_type) %}
      {% do fields.append(field) %}
      {% do listing.append([file, relation.schema, relation.identifier, name, portable_type]) %}
    {% endfor %}
    {% do adapter.copy_to_file('select ' ~ fields | join(', ') ~ ' from ' ~ relation.render(), path ~ '/' ~ file) %}
  {% endfor %}
  {% do adapter.copy_to_file('select ' ~ lauter_literal(tojson(listing)), path ~ '/columns.csv') %}
  {% do adapter.commit() %}
{% endmacro %}

{% macro lauter_python_columns_sql(relation) -%}
select attname, format_type(atttypid, null), case typcategory when 'A' then format_type(typelem, null) end
from pg_attribute join pg_type on pg_type.oid = atttypid
where attrelid = {{ lauter_oid_of(relation) }} and attnum > 0 and not attisdropped
order by attnum
{%- endmacro %}

{# What to select for a column, and the type that the model sees. #}
{% macro lauter_python_field(relation, column, type, item_type) %}
  {% set standard = ['boolean', 'smallint', 'integer', 'bigint', 'real', 'double precision', 'date', 'interval', 'uuid',
                     'time without time zone', 'timestamp without time zone', 'timestamp with time zone'] %}
  {% if item_type in standard %}{{ return(('to_json(' ~ column ~ ')', item_type ~ '[]')) }}{% endif %}
  {# As JSON numbers, long decimals would be read as floats. #}
  {% if item_type %}{{ return(('to_json(' ~ column ~ ('::text[]' if item_type == 'numeric' else '') ~ ')', 'text[]')) }}{% endif %}
  {% if type == 'bytea' %}{{ return(('encode(' ~ column ~ ", 'hex')", 'blob')) }}{% endif %}
  {% if type == 'interval' %}{{ return(('replace(' ~ column ~ "::text, '+', '')", type)) }}{% endif %}
  {% if type == 'numeric' %}{{ return((column, lauter_python_number_type(relation, column))) }}{% endif %}
  {{ return((column, type if type in standard else 'json' if type in ['json', 'jsonb'] else 'text')) }}
{% endmacro %}

{# A type that holds every value exactly: a decimal if 38 digits can, or else a float. Zeros at the end of a fraction
   are kept while there is room for them. #}
{% macro lauter_python_number_type(relation, column) %}
  {% set query -%}
select coalesce(max(scale({{ column }})), 0), coalesce(max(length(ltrim(trunc(abs({{ column }}))::text, '0'))), 0),
  bool_or(scale({{ column }}) is null and {{ column }} is not null)
from {{ relation.render() }}
  {%- endset %}
  {% set scale, whole_digits, has_non_numbers = run_query(query).rows[0] %}
  {% set places = [scale, 38 - whole_digits] | min %}
  {% set fits_decimal = not has_non_numbers and places >= 0 %}
  {% if fits_decimal and (places == scale or lauter_all_equal(relation, column, 'round(' ~ column ~ ', ' ~ places ~ ')')) %}
    {{ return('decimal(38, ' ~ places ~ ')') }}
  {% endif %}
  {% if whole_digits < 300 and scale < 300 and lauter_all_equal(relation, column, column ~ '::float8::text::numeric') %}
    {{ return('double precision') }}
  {% endif %}
  {% do exceptions.raise_compiler_error(
      "the column " ~ column ~ " of " ~ relation.render() ~ " would reach this Python model rounded, as no decimal of 38 digits"
      ~ " and no float holds all its values. In a SQL model before this one, round it, or cast it to text or to double precision") %}
{% endmacro %}

{% macro lauter_all_equal(relation, left, right) %}
  {{ return(run_query('select not exists (select from ' ~ relation.render() ~ ' where ' ~ left ~ ' <> ' ~ right ~ ')').rows[0][0]) }}
{% endmacro %}

{% macro postgres__lauter_python_read_file(path, target) %}
  {% set columns = [] %}
  {% for name, type in target.columns %}{% do columns.append(adapter.quote(name) ~ ' ' ~ lauter_python_result_type(type)) %}{% endfor %}
  {% do lauter_execute('create ' ~ ('unlogged ' if config.get('unlogged') else '') ~ 'table ' ~ target.name
                       ~ ' (' ~ columns | join(', ') ~ ')') %}
  {% do adapter.copy_from_file(target.name, path ~ '/result.csv') %}
{% endmacro %}

{% macro lauter_python_result_type(type) %}
  {% set renamed = {
      'TINYINT': 'smallint', 'UTINYINT': 'smallint', 'USMALLINT': 'integer', 'UINTEGER': 'bigint', 'UBIGINT': 'numeric',
      'HUGEINT': 'numeric', 'UHUGEINT': 'numeric', 'BIGNUM': 'numeric', 'FLOAT': 'real', 'DOUBLE': 'double precision',
      'TIMESTAMP_S': 'timestamp', 'TIMESTAMP_MS': 'timestamp', 'TIMESTAMP_NS': 'timestamp', 'BLOB': 'bytea', 'JSON': 'jsonb'} %}
  {% set same = ['BOOLEAN', 'SMALLINT', 'INTEGER', 'BIGINT', 'DECIMAL', 'DATE', 'TIME', 'TIME WITH TIME ZONE', 'TIMESTAMP',
                 'TIMESTAMP WITH TIME ZONE', 'INTERVAL', 'UUID'] %}
  {{ return(type if type.split('(')[0] in same else renamed.get(type, 'text')) }}
{% endmacro %}
