{# The steps that materializations share. #}

{% macro lauter_run_pre_hooks() %}
  {% do run_hooks(pre_hooks, inside_transaction=false) %}
  {% do run_hooks(pre_hooks, inside_transaction=true) %}
{% endmacro %}

{# Builds `target` from `code`, in the place of whatever has its name. The call block takes a
   relation and gives the DDL that creates it; it is called once. `indexed` adds the config's indexes.

   Where the engine recognises that DDL as one atomic statement, nothing else is sent. Otherwise an
   existing relation stays until its successor is whole, and the swap waits for the caller's commit.
   A new view is made under the scratch name too: dbt's adapter suite requires that of target/run. #}
{% macro lauter_build_relation(target, code, language='sql', name='main', indexed=false) %}
  {% set existing = load_cached_relation(target) %}
  {% set is_new_table = existing is none and target.is_table %}
  {% set replaced = target if existing is not none and existing.type == target.type else none %}
  {% set built = target if is_new_table else make_intermediate_relation(target) %}
  {% set ddl = caller(built) | trim %}

  {% set shortcut = (is_new_table or replaced is not none) and lauter_single_statement_sql(ddl, built, code, replaced) %}
  {% if shortcut %}
    {% call statement(name, auto_begin=lauter_has_later_steps()) %}{{ shortcut }}{% endcall %}
  {% elif is_new_table %}
    {% call statement(name, language=language) %}{{ ddl }}{% endcall %}
  {% else %}
    {% do drop_relation_if_exists(load_cached_relation(built)) %}
    {% call statement(name, language=language) %}{{ ddl }}{% endcall %}
    {% if language != 'sql' %}{% do lauter_begin() %}{% endif %}
    {% if indexed and lauter_indexes_before_swap() %}
      {% do create_indexes(built) %}
      {% set indexed = false %}
    {% endif %}
    {% do adapter.rename_relation(built, target) if existing is none else lauter_replace_relation(existing, built, target) %}
  {% endif %}
  {% if indexed %}{% do create_indexes(target) %}{% endif %}
{% endmacro %}

{# Drops `existing`, and gives `built` the name of `target`. #}
{% macro default__lauter_replace_relation(existing, built, target) %}
  {% do adapter.drop_relation(existing) %}
  {% do adapter.rename_relation(built, target) %}
{% endmacro %}

{# Whether a table can be renamed once it has indexes. #}
{% macro default__lauter_indexes_before_swap() %}{{ return(false) }}{% endmacro %}

{# If `ddl` does nothing but create `relation` from `code`: one statement to the same effect, which
   overwrites `replaced` instead if that is given. Otherwise none. #}
{% macro default__lauter_single_statement_sql(ddl, relation, code, replaced) %}
  {{ return(none) }}
{% endmacro %}

{# Whether something follows the build whose failure must undo it. #}
{% macro lauter_has_later_steps() %}
  {{ return(true if post_hooks or config.get('indexes') or config.get('grants') or config.get('persist_docs') else false) }}
{% endmacro %}

{# The DDL for a table that holds a model's rows. #}
{% macro default__lauter_model_table_sql(temporary, relation, code, language) %}
  {% if language == 'python' %}{{ return(py_write_table(temporary, relation, code)) }}{% endif %}
  {{ return(get_create_table_as_sql(temporary, relation, code)) }}
{% endmacro %}

{# Runs a model into a scratch table and returns that, for the caller to drop. A Python model runs
   in another process, which shares no temporary tables with this one. #}
{% macro lauter_stage_model(target, code, language) %}
  {% set temporary = language == 'sql' %}
  {% set staged = make_temp_relation(target) if temporary else make_intermediate_relation(target) %}
  {% if not temporary %}{% do drop_relation_if_exists(load_cached_relation(staged)) %}{% endif %}
  {% call statement('stage', language=language) -%}
    {{ lauter_model_table_sql(temporary, staged, code, language) | trim }}
  {%- endcall %}
  {% if not temporary %}{% do lauter_begin() %}{% endif %}
  {{ return(staged) }}
{% endmacro %}

{# Grants and comments. `existing` was there before this run; `rebuilt` says that it was replaced. #}
{% macro lauter_annotate(relation, existing, rebuilt=true) %}
  {% do apply_grants(relation, config.get('grants'), should_revoke=should_revoke(existing, full_refresh_mode=rebuilt)) %}
  {% do persist_docs(relation, model) %}
{% endmacro %}

{# Post-hooks on both sides of the commit. Gives the materialization's result. #}
{% macro lauter_finish(relation) %}
  {% do run_hooks(post_hooks, inside_transaction=true) %}
  {{ return(lauter_commit(relation)) }}
{% endmacro %}

{# A dbt run that was cut short may have left these beside a model, and dbt's next run would drop them. That waits until
   the model is built, so that views on the backup have somewhere to go. #}
{% macro default__lauter_drop_dbt_leftovers(relation) %}
  {% for leftover in [make_backup_relation(relation, 'table'), make_intermediate_relation(relation)] %}
    {% do drop_relation_if_exists(load_cached_relation(leftover)) %}
  {% endfor %}
{% endmacro %}

{% macro lauter_commit(relation) %}
  {% if model.resource_type == 'model' %}{% do lauter_drop_dbt_leftovers(relation) %}{% endif %}
  {% do adapter.commit() %}
  {% do run_hooks(post_hooks, inside_transaction=false) %}
  {{ return({'relations': [relation]}) }}
{% endmacro %}
