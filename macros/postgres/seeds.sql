{# Seeds go in by `copy`. #}

{% macro postgres__load_csv_rows(model, agate_table) %}
  {% set copy_sql = adapter.load_csv(this, agate_table, as_read=true) %}
  {% if load_result('lauter_seed_replaced') %}{% do adapter.refresh_dependent_views(this) %}{% endif %}
  {{ return(copy_sql) }}
{% endmacro %}

{# A table that is made anew keeps its views. `create_csv_table` can only create `this`, so the old table lends its
   name for a moment. A materialized view may fail on an empty table, so for its sake the rows go in early too. #}
{% macro postgres__reset_csv_table(model, full_refresh, old_relation, agate_table) %}
  {% if not full_refresh and not lauter_seed_has_changed(model, old_relation, agate_table) %}
    {{ return(default__reset_csv_table(model, false, old_relation, agate_table)) }}
  {% endif %}
  {% set built, aside = make_intermediate_relation(old_relation), make_backup_relation(old_relation, 'table') %}
  {% for leftover in [built, aside] %}{% do drop_relation_if_exists(load_cached_relation(leftover)) %}{% endfor %}
  {% set has_rows = agate_table.rows | length > 0 and not (flags.EMPTY and flags.WHICH == 'seed') %}
  {% set loads_early = has_rows and adapter.has_dependent_views(old_relation, materialized=true) %}
  {% do adapter.rename_relation(old_relation, aside) %}
  {% set ddl = create_csv_table(model, agate_table) %}
  {% if loads_early %}{% do load_csv_rows(model, agate_table) %}{% endif %}
  {% do adapter.rename_relation(old_relation, built) %}
  {% do adapter.rename_relation(aside, old_relation) %}
  {% do lauter_replace_relation(old_relation, built, old_relation) %}
  {% if loads_early %}{% do adapter.truncate_relation(old_relation) %}{% endif %}
  {% do store_raw_result('lauter_seed_replaced', 'OK') %}
  {{ return(ddl) }}
{% endmacro %}

{# `get_columns_in_relation` tells neither arrays nor enums apart, nor times of different precision. #}
{% macro postgres__lauter_column_type_names(table) %}
  {% set types = {} %}
  {% for name, type in run_query('select attname, format_type(atttypid, atttypmod) from pg_attribute where attrelid = '
                                 ~ lauter_oid_of(table) ~ ' and attnum > 0 and not attisdropped order by attnum') %}
    {% do types.update({name: type}) %}
  {% endfor %}
  {{ return(types) }}
{% endmacro %}
