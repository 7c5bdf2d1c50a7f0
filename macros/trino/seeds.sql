{# A seed's rows go in by several commits. So they fill a scratch table, which then takes the seed's place. #}

{% macro trino__create_csv_table(model, agate_table) %}
  {% do lauter_clear_leftovers() %}
  {% set staged = make_temp_relation(this).incorporate(type='table') %}
  {% set ddl = lauter_seed_table_sql(staged, model, agate_table) ~ lauter_table_options(true) %}
  {% do lauter_execute(ddl) %}
  {% do adapter.cache_added(staged) %}
  {% set is_empty = agate_table.rows | length == 0 or (flags.EMPTY and flags.WHICH == 'seed') %}
  {% if is_empty or not lauter_is_built_in('load_csv_rows') %}{% do lauter_publish_seed(staged) %}{% endif %}
  {{ return(ddl) }}
{% endmacro %}

{# As in dbt-trino, every run makes the table anew. A project's own macros expect its name to be free. #}
{% macro trino__reset_csv_table(model, full_refresh, old_relation, agate_table) %}
  {% if not lauter_is_built_in('create_csv_table') %}
    {% do adapter.drop_relation(old_relation) %}
    {% do lauter_clear_leftovers() %}
  {% endif %}
  {{ return(create_csv_table(model, agate_table)) }}
{% endmacro %}

{% macro trino__lauter_seed_table_fits(model, table, agate_table) %}{{ return(true) }}{% endmacro %}

{% macro trino__load_csv_rows(model, agate_table) %}
  {% set staged = load_cached_relation(make_temp_relation(this)) %}
  {% set insert_sql = adapter.load_csv(staged or this, agate_table, as_read=true) %}
  {% if staged %}{% do lauter_publish_seed(staged) %}{% endif %}
  {{ return(insert_sql) }}
{% endmacro %}

{% macro lauter_publish_seed(staged) %}
  {% do lauter_put_in_place(staged, load_cached_relation(this), this.incorporate(type='table')) %}
{% endmacro %}

{% macro trino__get_batch_size() %}{{ return(1000) }}{% endmacro %}

{% macro trino__get_binding_char() %}{{ return('?') }}{% endmacro %}
