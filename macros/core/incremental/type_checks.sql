{# Casts that succeed, but round or cut. #}

{# Old values must survive the type that `sync_all_columns` gives their column. #}
{% macro lauter_refuse_rounding_type_change(table, old, new) %}
  {% set value = lauter_first_altered_value(table, old.quoted, old.lauter_exact_type, new.lauter_exact_type) %}
  {% if value is not none %}
    {% do exceptions.lauter_refuse('lossy-type-change',
        "the column '" ~ old.name ~ "' of " ~ table ~ " cannot change from " ~ old.data_type ~ " to " ~ new.data_type
        ~ ", which would alter its value " ~ value ~ "; the table is unchanged",
        "cast the column to a type that holds the old values, or run with --full-refresh") %}
  {% endif %}
{% endmacro %}

{# Widens each column of `table` whose type would alter a value of `staged`. Fails, before any change, if no type holds
   both its old values and the new. A contract's type is the user's choice, so a value counts as cast to that. #}
{% macro lauter_widen_columns(table, table_columns, staged, staged_columns) %}
  {% set held_by_name, declared, wider_types = {}, {}, {} %}
  {% for column in table_columns %}{% do held_by_name.update({column.name | lower: column}) %}{% endfor %}
  {% for column in table_columns %}{% do held_by_name.update({column.name: column}) %}{% endfor %}
  {% for column in model['columns'].values() if lauter_has_contract() and column.get('data_type') %}
    {% do declared.update({column['name'] | lower: api.Column.translate_type(column['data_type'])}) %}
  {% endfor %}

  {% for given in staged_columns if given.name in held_by_name or given.name | lower in held_by_name %}
    {% set held = held_by_name.get(given.name) or held_by_name[given.name | lower] %}
    {% set type = declared.get(given.name | lower, given.lauter_exact_type) %}
    {% set expression = dbt.cast(given.quoted, type) if given.name | lower in declared else given.quoted %}
    {% set value = lauter_first_altered_value(staged, expression, type, held.lauter_exact_type) %}
    {% if value is not none %}
      {% set wider = adapter.lauter_narrowing(type, held.lauter_exact_type).wider %}
      {% if not wider or lauter_first_altered_value(staged, expression, type, wider) is not none
            or lauter_first_altered_value(table, held.quoted, held.lauter_exact_type, wider) is not none %}
        {% do exceptions.lauter_refuse('rounded-values',
            "'" ~ model.name ~ "' now gives the column '" ~ given.name ~ "' as " ~ type ~ ", but its table has it as "
            ~ held.lauter_exact_type ~ ", which would alter values such as " ~ value ~ "; the table is unchanged",
            "cast the column to " ~ held.lauter_exact_type ~ " in the query, or "
            ~ ("alter the column's type" if model.resource_type == 'snapshot' else "run with --full-refresh")) %}
      {% endif %}
      {% do wider_types.update({held.name: wider}) %}
    {% endif %}
  {% endfor %}

  {% for name, type in wider_types.items() %}
    {% if not lauter_is_publishing %}
      {% do log("Widening the column '" ~ name ~ "' of " ~ model.name ~ " to " ~ type ~ ", to hold its new values", info=true) %}
    {% endif %}
    {% do alter_column_type(table, name, type) %}
  {% endfor %}
{% endmacro %}

{# A value of `expression` in `relation` that a cast from its type `given` to `wanted` would alter, or none. Sends a
   query only if the two types allow for one. #}
{% macro lauter_first_altered_value(relation, expression, given, wanted) %}
  {% set risk = adapter.lauter_narrowing(given, wanted) %}
  {% if risk is none %}{{ return(none) }}{% endif %}
  {% set stored = dbt.cast(expression, wanted) %}
  {% set query -%}
select {{ expression }} as lauter_value from {{ relation.render() }}
where case when {{ expression }} is null then 0
  {%- if risk.highest %} when {{ expression }} not between {{ risk.lowest }} and {{ risk.highest }} then 1{% endif %}
  {%- if risk.drops_zeros %} when {{ expression }} like '0_%' and {{ expression }} not like '0.%' then 1{% endif %}
  {%- if risk.compared_as %}
  when {{ lauter_differs(dbt.cast(stored, risk.compared_as), dbt.cast(expression, risk.compared_as)) }} then 1 else 0
  {%- else %} else 1{% endif %} end = 1
  {%- endset %}
  {% set rows = run_query(get_limit_subquery_sql(query, 1)).rows %}
  {{ return(rows[0][0] if rows else none) }}
{% endmacro %}
