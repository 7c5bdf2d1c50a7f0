{# DuckDB's `merge`. Its `when` clauses come from `merge_clauses`, or else from the simpler settings. #}

{% macro duckdb__get_incremental_merge_sql(args_dict) %}
  {{ return(lauter_apply_keyed(duckdb__get_merge_sql, args_dict)) }}
{% endmacro %}

{% macro duckdb__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {%- do validate_merge_config(config, target) -%}
  {%- set clauses = lauter_merge_clauses() -%}
  {%- set returned = config.get('merge_returning_columns') -%}
{{ lauter_sql_header() }}{{ lauter_merge_head(target, source) }}
{{ duckdb__merge_join_clause(unique_key, config.get('merge_on_using_columns'), incremental_predicates) }}
  {%- for clause in clauses.when_matched %}
when matched{{ lauter_merge_outcome(clause, dest_columns, true) }}
  {%- endfor %}
  {%- for clause in clauses.when_not_matched %}
when not matched{{ ' by ' ~ clause['by'] if clause.get('by') }}{{ lauter_merge_outcome(clause, dest_columns, false) }}
  {%- endfor %}
{{ 'returning ' ~ returned | join(', ') if returned }}
{%- endmacro %}

{# `using` admits no further conditions and matches no NULL, so with either its columns are compared in `on`. #}
{% macro duckdb__merge_join_clause(unique_key, merge_on_using_columns, incremental_predicates) -%}
  {%- set limits = normalize_incremental_predicates(incremental_predicates) -%}
  {%- if merge_on_using_columns and not limits and not lauter_surveyed_keys().nullable -%}
    using ({{ merge_on_using_columns | join(', ') }})
  {%- else -%}
    on {{ lauter_all_of(lauter_merge_key_conditions(merge_on_using_columns or unique_key) + limits) }}
  {%- endif -%}
{%- endmacro %}

{% macro lauter_merge_clauses() %}
  {% set included = config.get('merge_update_columns') or [] %}
  {% set excluded = config.get('merge_exclude_columns') or [] %}
  {% set computed = config.get('merge_update_set_expressions') or {} %}
  {% set usual = merge_clause_defaults(
      config.get('merge_update_condition'), config.get('merge_insert_condition'), included, excluded, computed) %}
  {% set clauses = {
      'when_matched': [usual.when_matched_update_explicit if included or excluded or computed
                       else usual.when_matched_update_by_name],
      'when_not_matched': [usual.when_not_matched_insert_by_name],
  } %}
  {% do clauses.update(config.get('merge_clauses') or {}) %}
  {{ return(clauses) }}
{% endmacro %}

{% macro merge_clause_defaults(merge_update_condition, merge_insert_condition,
                               merge_update_columns=[], merge_exclude_columns=[], merge_update_set_expressions={}) %}
  {% set update = dict(action='update', condition=merge_update_condition) %}
  {% set chosen = dict(include=merge_update_columns, exclude=merge_exclude_columns,
                       set_expressions=merge_update_set_expressions) %}
  {{ return({
      'when_matched_update_by_name': dict(update, mode='by_name'),
      'when_matched_update_explicit': dict(update, mode='explicit', update=chosen),
      'when_not_matched_insert_by_name': dict(action='insert', condition=merge_insert_condition, mode='by_name'),
  }) }}
{% endmacro %}

{# What follows `when [not] matched`. #}
{% macro lauter_merge_outcome(clause, columns, matched) -%}
  {%- set conditions = lauter_as_list(clause.get('condition')) -%}
  {{ ' and ' ~ lauter_all_of(conditions) if conditions }} then {{ lauter_merge_action(clause, columns, matched) }}
{%- endmacro %}

{% macro lauter_merge_action(clause, columns, matched) %}
  {% set action, mode = clause.get('action'), clause.get('mode') %}
  {% set whole_row = {'by_name': 'by name', 'by_position': 'by position', 'star': '*' if action == 'insert' else 'set *'} %}
  {% if action in ['delete', 'do_nothing'] %}
    {{ return(action | replace('_', ' ')) }}
  {% elif action == 'error' %}
    {{ return('error ' ~ lauter_literal(clause['error_message']) if clause.get('error_message') else 'error') }}
  {% elif action == 'update' and not matched %}
    {{ return(lauter_merge_update([], clause.get('set_expressions') or {})) }}
  {% elif action in ['insert', 'update'] and mode in whole_row %}
    {{ return(action ~ ' ' ~ whole_row[mode]) }}
  {% elif action == 'update' and mode == 'explicit' %}
    {% set spec = clause.get('update') or {} %}
    {% set copied = get_merge_update_columns(spec.get('include', []), spec.get('exclude', []), columns) %}
    {{ return(lauter_merge_update(copied, spec.get('set_expressions') or {})) }}
  {% elif action == 'insert' and mode == 'explicit' %}
    {% set spec = clause.get('insert') or {} %}
    {{ return('insert (' ~ spec.get('columns', []) | join(', ') ~ ') values (' ~ spec.get('values', []) | join(', ') ~ ')') }}
  {% endif %}
  {% do exceptions.raise_compiler_error("cannot make a merge clause of " ~ clause
      ~ ": its action is delete, do_nothing, error, or else insert or update with a mode"
      ~ " of by_name, by_position, star or explicit") %}
{% endmacro %}

{# Sets the computed columns, and copies those of `copied` that are not among them. #}
{% macro lauter_merge_update(copied, computed) %}
  {% set taken = computed | map('replace', '"', '') | map('lower') | list %}
  {% set assignments = [] %}
  {% for name, expression in computed.items() %}{% do assignments.append(name ~ ' = ' ~ expression) %}{% endfor %}
  {% for name in copied if name | replace('"', '') | lower not in taken %}
    {% do assignments.extend(lauter_copy_assignments([name])) %}
  {% endfor %}
  {{ return('update set ' ~ assignments | join(', ')) }}
{% endmacro %}
