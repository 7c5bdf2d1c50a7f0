{# The materializations that dbt-trino has its own forms of. Nothing here can be rolled back. #}

{% materialization table, adapter='trino' %}
  {% do lauter_clear_leftovers() %}
  {{ return(lauter_materialize_table(sql, 'sql')) }}
{% endmaterialization %}

{% materialization incremental, adapter='trino' %}
  {% do lauter_clear_leftovers() %}
  {{ return(lauter_materialize_incremental(sql, 'sql')) }}
{% endmaterialization %}

{% materialization view, adapter='trino' %}
  {% do lauter_clear_leftovers() %}
  {% set view = this.incorporate(type='view') %}
  {% set existing = load_cached_relation(view) %}
  {% do lauter_run_pre_hooks() %}
  {% do lauter_execute(get_create_view_as_sql(view, sql) if existing is none else get_replace_sql(existing, view, sql), 'main') %}
  {% do lauter_annotate(view, existing) %}
  {{ return(lauter_finish(view)) }}
{% endmaterialization %}

{% materialization snapshot, adapter='trino' %}
  {% do lauter_clear_leftovers() %}
  {{ return(materialization_snapshot_default()) }}
{% endmaterialization %}

{# A run that died between two renames left the old relation under its backup's name. Any run that failed, or dbt's,
   may have left scratch tables. #}
{% macro lauter_clear_leftovers() %}
  {% set backup = load_cached_relation(make_backup_relation(this, 'table')) %}
  {% if backup is not none and load_cached_relation(this) is none %}
    {% do adapter.rename_relation(backup, this.incorporate(type=backup.type)) %}
  {% else %}
    {% do drop_relation_if_exists(backup) %}
  {% endif %}
  {% set start = (this.identifier ~ '__dbt_tmp') | lower %}
  {% set own = make_temp_relation(this).identifier | lower %}
  {% for relation in adapter.list_relations(this.database, this.schema) if relation.identifier.lower().startswith(start) %}
    {% set name = relation.identifier | lower %}
    {# The other batches of this run may still need theirs. #}
    {% if name == own or (modules.re.fullmatch('(_[0-9t]+)?(_r[0-9a-f]{8})?', name.removeprefix(start))
                          and not name.endswith(lauter_run_suffix())) %}
      {% do adapter.drop_relation(relation) %}
    {% endif %}
  {% endfor %}
{% endmacro %}

{# Every session sees a scratch table here. Under one name, a run could apply the rows of another that overlaps it. #}
{% macro trino__make_temp_relation(base_relation, suffix) %}
  {{ return(lauter_with_suffix(base_relation, suffix ~ (lauter_run_suffix() if suffix.startswith('__dbt_tmp') else ''))) }}
{% endmacro %}

{% macro trino__make_intermediate_relation(base_relation, suffix) %}
  {{ return(trino__make_temp_relation(base_relation, suffix)) }}
{% endmacro %}

{% macro lauter_run_suffix() %}{{ return('_r' ~ invocation_id[:8]) }}{% endmacro %}

{# There is nothing to lock with, so a run only says what it cannot promise. #}
{% macro trino__lauter_claim(names, holder) %}
  {% set replacing = '' if adapter.commits_atomically(api.Relation.create(target.database, target.schema))
      else ", and in the catalog '" ~ target.database ~ "' a table is replaced or has its rows replaced in several steps" %}
  {% do log("Trino has no locks or transactions: runs that overlap are not kept apart, a failed hook undoes nothing"
      ~ replacing, info=true) %}
  {{ return(none) }}
{% endmacro %}

{% macro trino__scalar_function_sql(target_relation) %}
  {% do lauter_unsupported('functions') %}
{% endmacro %}
