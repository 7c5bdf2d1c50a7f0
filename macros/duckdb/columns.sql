{# Reading and changing columns. #}

{# Describing one relation is far quicker than searching the information schema. #}
{% macro duckdb__get_columns_in_relation(relation) %}
  {{ return(adapter.describe_relation(relation) if execute else []) }}
{% endmacro %}

{# One change a statement. Names are quoted if the project quotes identifiers. #}
{% macro duckdb__alter_relation_add_remove_columns(relation, add_columns, remove_columns) %}
  {% set alter = 'alter ' ~ relation.type ~ ' ' ~ relation.render() %}
  {% for added in add_columns or [] %}
    {% do run_query(alter ~ ' add column ' ~ adapter.quote_as_configured(added.name, 'identifier') ~ ' ' ~ added.data_type) %}
  {% endfor %}
  {% for removed in remove_columns or [] %}
    {% do run_query(alter ~ ' drop column ' ~ adapter.quote_as_configured(removed.name, 'identifier')) %}
  {% endfor %}
{% endmacro %}

{# DuckDB's own error for a table with indexes names neither them nor the column. #}
{% macro duckdb__alter_column_type(relation, column_name, new_column_type) %}
  {% set indexes = lauter_catalog_rows('index_name', 'duckdb_indexes', relation).columns[0].values() if execute else [] %}
  {% if indexes %}
    {% do exceptions.lauter_refuse('indexed-table',
        "the column '" ~ column_name ~ "' of " ~ relation ~ " must become " ~ new_column_type
        ~ ", but DuckDB cannot alter a table that has indexes: " ~ indexes | join(', '),
        "drop those indexes, run again and create them anew" ~ ("" if model.resource_type == 'snapshot' else ", or run with --full-refresh")) %}
  {% endif %}
  {% call statement('alter_column_type') -%}
    alter table {{ relation.render() }} alter column {{ adapter.quote(column_name) }} type {{ new_column_type }}
  {%- endcall %}
{% endmacro %}
