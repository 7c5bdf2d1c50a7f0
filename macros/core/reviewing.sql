{# What `validate`, `lineage` and `drift` need of a node without building it. #}

{# The columns that the seed would get: each one's name, its name in SQL, and its type. #}
{% macro lauter_seed_columns() %}
  {% set csv = load_agate_table() %}
  {% set declared = config.get('column_types') or {} %}
  {% set columns = [] %}
  {% for name in csv.column_names %}
    {% do columns.append({
        'name': name,
        'quoted': get_seed_column_quoted_csv(model, [name]),
        'type': declared[name] if name in declared else adapter.convert_type(csv, loop.index0)}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# The columns of the indexes that this engine would make for the model. #}
{% macro lauter_indexed_columns() %}
  {% set columns = [] %}
  {% for index in config.get('indexes') if get_create_index_sql(this, index) %}
    {% do columns.append(index['columns']) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# Fails unless the model's incremental strategy exists. #}
{% macro lauter_check_strategy() %}
  {% do adapter.get_incremental_strategy_macro(context, config.get('incremental_strategy')) %}
{% endmacro %}

{# Has the strategy write the SQL for a batch with these columns, for the sake of what it refuses. #}
{% macro lauter_try_microbatch_strategy(names) %}
  {% set columns = [] %}
  {% for name in names %}{% do columns.append(api.Column.create(name, 'text')) %}{% endfor %}
  {% do get_incremental_microbatch_sql({'target_relation': this, 'temp_relation': make_temp_relation(this),
      'unique_key': config.get('unique_key'), 'dest_columns': columns,
      'incremental_predicates': config.get('predicates') or config.get('incremental_predicates')}) %}
{% endmacro %}

{# Puts the rows of a query in a temporary table, and returns that. Under a contract, they get its types. #}
{% macro lauter_rebuild_aside(table, query) %}
  {% if lauter_has_contract() %}
    {% set casts = [] %}
    {% for column in model['columns'].values() %}
      {% set name = adapter.quote(column['name']) if column.get('quote') else column['name'] %}
      {% do casts.append(dbt.cast(name, column['data_type']) ~ ' as ' ~ name) %}
    {% endfor %}
    {% set query = 'select ' ~ casts | join(', ') ~ ' from (\n' ~ query ~ '\n) uncast' %}
  {% endif %}
  {{ return(lauter_stage_model(lauter_with_suffix(table, '__lauter_drift').incorporate(type='table'), query, 'sql')) }}
{% endmacro %}
