{# Dynamic tables, which Snowflake keeps up to date. #}

{% macro lauter_materialize_dynamic_table() %}
  {% set table = this.incorporate(type='dynamic_table') %}
  {% set existing = load_cached_relation(table) %}
  {% do lauter_run_pre_hooks() %}
  {% if existing is not none and not existing.is_dynamic_table %}
    {% call(relation) lauter_build_relation(table, sql) %}{{ get_create_sql(relation, sql) }}{% endcall %}
    {% do lauter_annotate(table, existing) %}
  {% else %}
    {% set ddl = get_create_sql(table, sql) if existing is none or should_full_refresh() else lauter_dynamic_table_changes_sql(table) %}
    {% if ddl %}
      {% do lauter_execute(ddl, 'main') %}
      {% do lauter_annotate(table, existing, rebuilt=not ddl.startswith('alter')) %}
    {% else %}
      {% do materialized_view_execute_no_op(table) %}
    {% endif %}
  {% endif %}
  {% if lauter_dynamic_table_settings().scheduler == 'DISABLE' %}{% do run_query(snowflake__refresh_dynamic_table(table)) %}{% endif %}
  {{ return(lauter_finish(table)) }}
{% endmacro %}

{# What can be altered, under the names that `show dynamic tables` has for it. #}
{% macro lauter_dynamic_table_settings() %}
  {% set warehouse = config.get('refresh_warehouse') or config.get('snowflake_warehouse') %}
  {% if not warehouse %}
    {% do exceptions.raise_compiler_error("a dynamic table needs `snowflake_warehouse`, the warehouse that refreshes it") %}
  {% endif %}
  {{ return({
      'target_lag': config.get('target_lag'),
      'warehouse': warehouse,
      'initialization_warehouse': config.get('snowflake_initialization_warehouse'),
      'scheduler': (config.get('scheduler') or ('' if config.get('target_lag') else 'disable')) | upper,
      'cluster_by': lauter_clustering_key(),
      'immutable_where': config.get('immutable_where'),
  }) }}
{% endmacro %}

{% macro lauter_dynamic_table_clause(name, value) -%}
  {%- if name in ['cluster_by', 'immutable_where'] %}{{ name | replace('_', ' ') }} ({{ value }})
  {%- else %}{{ name }} = {{ value if name.endswith('warehouse') or value | lower == 'downstream' else lauter_text(value) }}
  {%- endif -%}
{%- endmacro %}

{% macro snowflake__get_create_sql(relation, sql) -%}
  {%- if not relation.is_dynamic_table %}{{ return(default__get_create_sql(relation, sql)) }}{% endif -%}
  {%- do lauter_refuse_iceberg() -%}
  {%- set is_transient = config.get('transient') if config.get('transient') is not none
                         else adapter.behavior.snowflake_default_transient_dynamic_tables.no_warn -%}
create or replace {{ 'transient ' if is_transient }}dynamic table {{ relation.render() }}
  {%- for name, value in lauter_dynamic_table_settings().items() if value %}
  {{ lauter_dynamic_table_clause(name, value) }}
  {%- endfor %}
  refresh_mode = {{ (config.get('refresh_mode') or 'auto') | upper }}
  initialize = {{ (config.get('initialize') or 'on_create') | upper }}
  {{- ' copy grants' if config.get('copy_grants') }}{{ lauter_governance_clauses() }}
as (
{{ sql }}
)
{%- endmacro %}

{% macro snowflake__refresh_dynamic_table(relation) %}alter dynamic table {{ relation.render() }} refresh{% endmacro %}

{# A setting without what Snowflake adds to it or changes in it. A lag is counted in seconds. #}
{% macro lauter_plain_setting(value) %}
  {% set text = modules.re.sub('^linear|^immutable where|[\\s()"]', '', (value or '') | string | lower) %}
  {% set lag = modules.re.findall('(\\d+)(second|minute|hour|day)', text) %}
  {% set seconds = [] %}
  {% for count, unit in lag %}{% do seconds.append(count | int * {'second': 1, 'minute': 60, 'hour': 3600, 'day': 86400}[unit]) %}{% endfor %}
  {{ return(seconds | sum if lag and text[0].isdigit() else text) }}
{% endmacro %}

{# Whether the statement that made a dynamic table has another query than the model. Snowflake may respell the
   clauses before the query, but keeps the query as it was sent. Without the statement, nothing can be told. #}
{% macro lauter_has_other_query(statement) %}
  {% set held, wanted = lauter_without_layout(statement or '').rstrip(';'), lauter_without_layout(sql) %}
  {% for ending in ['(' ~ wanted ~ ')', wanted] %}
    {% if held.endswith(ending) and held.removesuffix(ending).lower().endswith('as') %}{{ return(false) }}{% endif %}
  {% endfor %}
  {{ return(held != '') }}
{% endmacro %}

{# SQL without the comments and white space outside its quotes. Case stays, as it counts in the path of a variant. #}
{% macro lauter_without_layout(text) %}
  {% set quoted = "'(?:[^'\\\\]+|\\\\.)*'" ~ '|"[^"]*"|\\$\\$.*?\\$\\$' %}
  {{ return(modules.re.sub('(?s)(' ~ quoted ~ ')|--[^\\n]*|//[^\\n]*|/\\*.*?\\*/|\\s+', '\\1', text)) }}
{% endmacro %}

{# SQL that brings the table in line with its query and its config. Empty if it is to be left alone. #}
{% macro lauter_dynamic_table_changes_sql(table) %}
  {% set held = lauter_show_one('dynamic tables', table) %}
  {% set changes = [] %}
  {% for name, value in lauter_dynamic_table_settings().items()
       if name in held and lauter_plain_setting(value) != lauter_plain_setting(held[name]) %}
    {% if value %}
      {% do changes.append(('' if name == 'cluster_by' else 'set ') ~ lauter_dynamic_table_clause(name, value)) %}
    {% elif name == 'scheduler' %}
      {% if held[name] == 'DISABLE' %}{% do changes.append("set scheduler = 'ENABLE'") %}{% endif %}
    {% elif name != 'target_lag' %}
      {% do changes.append({'cluster_by': 'drop clustering key', 'immutable_where': 'unset immutable where'}.get(name, 'unset ' ~ name)) %}
    {% endif %}
  {% endfor %}
  {% set needs_rebuild = (config.get('refresh_mode') or 'auto') | upper not in ['AUTO', held.get('refresh_mode')]
                         or lauter_has_other_query(held.get('text')) %}
  {% if not changes and not needs_rebuild %}{{ return('') }}{% endif %}

  {% set policy = config.get('on_configuration_change') %}
  {% set alter = 'alter dynamic table ' ~ table.render() ~ ' ' %}
  {% if policy == 'apply' %}{{ return(get_create_sql(table, sql) if needs_rebuild else alter ~ changes | join(';\n' ~ alter)) }}{% endif %}
  {% set news = "the query or the config of " ~ table.render() ~ " has changed, and on_configuration_change is '" ~ policy ~ "'" %}
  {% if policy != 'continue' %}{% do exceptions.raise_fail_fast_error(news) %}{% endif %}
  {% do exceptions.warn(news ~ ", so it stays as it was") %}
  {{ return('') }}
{% endmacro %}
