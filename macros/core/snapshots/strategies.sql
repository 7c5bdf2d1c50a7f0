{# Snapshot strategies. The strategy `x` is the macro `snapshot_x_strategy`: it gives the SQL
   expressions that identify a row, date its version, and tell whether it has changed. #}

{# The macro for `name` or `package.name`. #}
{% macro strategy_dispatch(name) %}
  {% set package, dot, short_name = name.rpartition('.') %}
  {% set macro_name = 'snapshot_' ~ short_name ~ '_strategy' %}
  {% if package and package not in context %}
    {% do exceptions.raise_compiler_error(
        "the snapshot strategy '" ~ name ~ "' names the package '" ~ package ~ "', which is not installed") %}
  {% endif %}
  {% set macros = context[package] if package else context %}
  {% if macro_name not in macros %}
    {% do exceptions.raise_compiler_error("there is no snapshot strategy '" ~ name
        ~ "'; use 'timestamp' or 'check', or define the macro " ~ macro_name) %}
  {% endif %}
  {{ return(macros[macro_name]) }}
{% endmacro %}

{# Compares with the version's times rather than its own `updated_at`, which rows recorded under another strategy may
   lack. The two differ where the version could not begin as early as its source said. Any time is later than none. #}
{% macro snapshot_timestamp_strategy(node, snapshotted_rel, current_rel, model_config, target_exists) %}
  {% set column, meta = config.get('updated_at'), lauter_snapshot_columns() %}
  {% set time = current_rel ~ '.' ~ column %}
  {% set start, seen = snapshotted_rel ~ '.' ~ meta.dbt_valid_from, snapshotted_rel ~ '.' ~ meta.dbt_updated_at %}
  {% set is_newer -%}
({{ start }} < {{ time }} or {{ seen }} < {{ time }} or {{ seen }} is null and {{ time }} is not null and {{ lauter_differs(start, time) }})
  {%- endset %}
  {{ return(lauter_snapshot_strategy(column, is_newer)) }}
{% endmacro %}

{# A checked column that the table lacks makes every row a new version. #}
{% macro snapshot_check_strategy(node, snapshotted_rel, current_rel, model_config, target_exists) %}
  {% set any_new, checked = snapshot_check_all_get_existing_columns(node, target_exists, config.get('check_cols')) %}
  {% set differences = [] %}
  {% for column in checked %}
    {% do differences.append(lauter_differs(snapshotted_rel ~ '.' ~ column, current_rel ~ '.' ~ column)) %}
  {% endfor %}
  {% set changed = get_true_sql() if any_new else differences | join(' or ') %}
  {{ return(lauter_snapshot_strategy(config.get('updated_at') or snapshot_get_time(), '(' ~ changed ~ ')')) }}
{% endmacro %}

{% macro lauter_snapshot_strategy(updated_at, row_changed) %}
  {% set key = config.get('unique_key') %}
  {% set on_delete = adapter.get_hard_deletes_behavior(config) %}
  {{ return({
      'unique_key': key,
      'updated_at': updated_at,
      'row_changed': row_changed,
      'scd_id': snapshot_hash_arguments(lauter_as_list(key) + [updated_at]),
      'hard_deletes': on_delete,
      'invalidate_hard_deletes': on_delete == 'invalidate',
  }) }}
{% endmacro %}

{# Whether any checked column is missing from the table, and the quoted names of the others. #}
{% macro snapshot_check_all_get_existing_columns(node, target_exists, check_cols_config) %}
  {% if not target_exists %}{{ return((false, [])) }}{% endif %}
  {% if check_cols_config == 'all' %}
    {% set query = node['compiled_code'] %}
  {% elif check_cols_config and check_cols_config is sequence and check_cols_config is not string %}
    {% set query = 'select ' ~ check_cols_config | join(', ') ~ ' from (\n' ~ node['compiled_code'] ~ '\n) subq' %}
  {% else %}
    {% do exceptions.raise_compiler_error("check_cols must be 'all' or a list of columns, not " ~ check_cols_config) %}
  {% endif %}

  {% set wanted = get_columns_in_query(query) %}
  {% set table = adapter.get_relation(node.database, node.schema, node.alias) %}
  {% set recorded = get_list_of_column_names(adapter.get_columns_in_relation(table)) %}
  {% set is_among = adapter.dispatch('snapshot_check_column_exists', 'dbt') %}
  {% set shared = [] %}
  {% for name in wanted if is_among(name, recorded) %}{% do shared.append(adapter.quote(name)) %}{% endfor %}
  {{ return((shared | length < wanted | length, shared)) }}
{% endmacro %}

{% macro default__snapshot_check_column_exists(column_name, existing_columns) %}
  {{ return(column_name in existing_columns) }}
{% endmacro %}

{# Ids in existing snapshots were made by this formula, so it cannot change. #}
{% macro default__snapshot_hash_arguments(args) -%}
  md5({% for part in args %}{{ " || '|' || " if not loop.first }}coalesce(cast({{ part }} as varchar), ''){% endfor %})
{%- endmacro %}

{% macro default__get_true_sql() %}TRUE{% endmacro %}
