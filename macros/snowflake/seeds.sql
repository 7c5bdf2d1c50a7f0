{# DDL commits by itself, so a seed's old rows are kept in one of two ways until its new ones are in. A table that
   stays is emptied in the transaction that loads it. One that is made anew is filled under a scratch name. #}

{% macro snowflake__reset_csv_table(model, full_refresh, old_relation, agate_table) %}
  {% set has_rows = agate_table.rows | length > 0 and not (flags.EMPTY and flags.WHICH == 'seed') %}
  {% if not full_refresh and not lauter_seed_has_changed(model, old_relation, agate_table) %}
    {% if has_rows %}
      {# Making the stage would commit the transaction. #}
      {% do adapter.prepare_stage() %}
      {% do run_query('begin') %}
    {% endif %}
    {{ return(default__reset_csv_table(model, false, old_relation, agate_table)) }}
  {% endif %}

  {# A project's own macros can only create and fill `this`. #}
  {% if not (lauter_is_built_in('create_csv_table') and lauter_is_built_in('load_csv_rows')) %}
    {{ return(default__reset_csv_table(model, true, old_relation, agate_table)) }}
  {% endif %}
  {% set staged = make_intermediate_relation(this).incorporate(type='table') %}
  {% do drop_relation_if_exists(load_cached_relation(staged)) %}
  {% set ddl = lauter_seed_table_sql(staged, model, agate_table) %}
  {% do lauter_execute(ddl) %}
  {% do adapter.cache_added(staged) %}
  {% if has_rows %}{% do store_raw_result('lauter_seed_loaded', adapter.load_csv(staged, agate_table, as_read=true)) %}{% endif %}
  {% do lauter_move_candidate(staged, old_relation, this.incorporate(type='table'), true) %}
  {{ return(ddl) }}
{% endmacro %}

{% macro snowflake__load_csv_rows(model, agate_table) %}
  {% set loaded = load_result('lauter_seed_loaded') %}
  {% if loaded %}{{ return(loaded.response | string) }}{% endif %}
  {% set copy_sql = adapter.load_csv(this, agate_table, as_read=true) %}
  {% do run_query('commit') %}
  {{ return(copy_sql) }}
{% endmacro %}
