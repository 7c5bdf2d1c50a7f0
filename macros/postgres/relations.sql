{# Creating, replacing, dropping and naming relations. #}

{% macro postgres__create_table_as(temporary, relation, sql) -%}
  {%- if lauter_has_contract() %}{% do get_assert_columns_equivalent(sql) %}{% endif -%}
{{ lauter_sql_header() }}create {{ 'unlogged ' if config.get('unlogged') and not temporary }}
  {{- lauter_table_clause(temporary, relation) }}
  {%- if lauter_has_contract() and not temporary %} {{ get_table_columns_and_constraints() }} ;
insert into {{ relation.render() }} ({{ adapter.dispatch('get_column_names', 'dbt')() }}) (
{{ get_select_subquery(sql) }}
);
  {%- else %} as (
{{ sql }}
);
  {%- endif -%}
{%- endmacro %}

{# A new table needs no transaction around it. #}
{% macro postgres__lauter_single_statement_sql(ddl, relation, code, replaced) %}
  {{ return(ddl if replaced is none and ddl == 'create table ' ~ relation.render() ~ ' as (\n' ~ code ~ '\n);' else none) }}
{% endmacro %}

{% macro postgres__get_replace_view_sql(relation, sql) -%}
  {%- if lauter_has_contract() %}{% do get_assert_columns_equivalent(sql) %}{% endif -%}
{{ lauter_sql_header() }}create or replace view {{ relation.render() }} as (
{{ sql }}
);
{%- endmacro %}

{# Postgres has no `create or replace table`. #}
{% macro postgres__get_replace_table_sql(relation, sql) -%}
{{ get_create_intermediate_sql(relation, sql) }};
{{ get_drop_sql(relation) }};
{{ get_rename_intermediate_sql(relation) }}
{%- endmacro %}

{% macro postgres__lauter_replace_relation(existing, built, target) %}
  {% do adapter.replace_keeping_views(existing, built, adapter.quote_as_configured(target.identifier, 'identifier'),
                                      has_grants=true if config.get('grants') else false) %}
  {% do adapter.cache_renamed(built, target) %}
  {% if post_hooks %}{% do lauter_drop_policies(target) %}{% endif %}
{% endmacro %}

{# A table that was refilled for another role's view still has the policies that its hooks are about to make. #}
{% macro lauter_drop_policies(table) %}
  {% for row in run_query('select polname from pg_policy where polrelid = ' ~ lauter_oid_of(table)) %}
    {% do lauter_execute('drop policy ' ~ adapter.quote(row[0]) ~ ' on ' ~ table.render()) %}
  {% endfor %}
{% endmacro %}

{# Readers wait from the swap until the commit. #}
{% macro postgres__lauter_indexes_before_swap() %}{{ return(true) }}{% endmacro %}

{% macro postgres__drop_relation(relation) -%}
  {%- if execute and relation.schema -%}
    {%- if lauter_is_backup_of_this(relation) %}{% do lauter_hand_over_views(relation) %}{% endif -%}
    {%- do adapter.forget_dependent_views(relation) -%}
  {%- endif -%}
  {%- do default__drop_relation(relation) -%}
{%- endmacro %}

{% macro lauter_is_backup_of_this(relation) %}
  {{ return(relation.identifier.endswith('__dbt_backup') and this and this.identifier and this.schema == relation.schema
            and make_backup_relation(this, relation.type).identifier == relation.identifier) }}
{% endmacro %}

{# A materialization in dbt's style renames the old relation, which its views follow, and drops it last,
   often after the commit. #}
{% macro lauter_hand_over_views(backup) %}
  {% if not adapter.has_dependent_views(backup) %}{{ return('') }}{% endif %}
  {% set is_committed = run_query('select transaction_timestamp() = statement_timestamp()').rows[0][0] %}
  {% do adapter.hand_over_dependent_views(backup, this, has_grants=true if config.get('grants') else false) %}
  {% if is_committed %}{% do adapter.commit() %}{% endif %}
{% endmacro %}

{% macro postgres__drop_table(relation) %}{{ default__drop_table(relation) }}{% endmacro %}

{% macro postgres__drop_view(relation) %}{{ default__drop_view(relation) }}{% endmacro %}

{% macro postgres__get_rename_table_sql(relation, new_name) %}{{ default__get_rename_table_sql(relation, new_name) }}{% endmacro %}

{% macro postgres__get_rename_view_sql(relation, new_name) %}{{ default__get_rename_view_sql(relation, new_name) }}{% endmacro %}

{# `dstring` adds the time of day to the suffix. #}
{% macro postgres__make_relation_with_suffix(base_relation, suffix, dstring) %}
  {% set stamp = modules.datetime.datetime.now().strftime('%H%M%S%f') if dstring else '' %}
  {{ return(base_relation.replace_path(identifier=adapter.suffixed_name(base_relation.identifier, suffix ~ stamp))) }}
{% endmacro %}

{% macro postgres__make_intermediate_relation(base_relation, suffix) %}
  {{ return(postgres__make_relation_with_suffix(base_relation, suffix, false)) }}
{% endmacro %}

{% macro postgres__make_backup_relation(base_relation, backup_relation_type, suffix) %}
  {{ return(postgres__make_intermediate_relation(base_relation, suffix).incorporate(type=backup_relation_type)) }}
{% endmacro %}

{% macro postgres__make_temp_relation(base_relation, suffix) %}
  {{ return(postgres__make_relation_with_suffix(base_relation, suffix, true).replace_path(database=none, schema=none)) }}
{% endmacro %}

{# The server may give a role or a database its own path, which it tells only to a session of that role. #}
{% macro postgres__lauter_search_path(output) %}
  {% set user = output.role or output.user %}
  {% set is_like_ours = user == (target.role or target.user) and not target.search_path %}
  {% set path = output.search_path or (run_query('show search_path').rows[0][0] if is_like_ours else '$user, public') %}
  {{ return(path.replace('"', '').replace('$user', user).split(',') | map('trim') | list) }}
{% endmacro %}
