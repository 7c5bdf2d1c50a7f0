{# Comments, grants and indexes. #}

{% macro postgres_escape_comment(comment) -%}
  {%- if comment is not string -%}
    {%- do exceptions.raise_compiler_error('a comment must be text, unlike ' ~ comment) -%}
  {%- endif -%}
  '{{ comment | replace("'", "''") }}'
{%- endmacro %}

{% macro postgres__alter_relation_comment(relation, comment) -%}
  comment on {{ relation.type | replace('_', ' ') }} {{ relation.render() }} is {{ postgres_escape_comment(comment) }};
{%- endmacro %}

{# A name that the property file does not quote still finds a column in mixed case. #}
{% macro postgres__alter_column_comment(relation, column_dict) %}
  {%- set present = get_list_of_column_names(adapter.get_columns_in_relation(relation)) -%}
  {%- for name, column in column_dict.items() -%}
    {%- set stored = name if name in present or column['quote'] else name | lower -%}
    {%- if stored in present %}
comment on column {{ relation.render() }}.{{ adapter.quote(stored) }} is {{ postgres_escape_comment(column['description']) }};
    {%- endif -%}
  {%- endfor -%}
{% endmacro %}

{% macro postgres__copy_grants() %}{{ return(false) }}{% endmacro %}

{# From the relation's own list, as the information schema leaves out materialized views. #}
{% macro postgres__get_show_grant_sql(relation) -%}
select case acl.grantee when 0 then 'PUBLIC' else pg_get_userbyid(acl.grantee) end as grantee, acl.privilege_type
{% if relation.is_function -%}
{#- Everyone may run a new function, so that is no grant of the config's to take back. -#}
from pg_proc p, aclexplode(p.proacl) acl
where p.oid = to_regproc({{ lauter_literal(relation.render()) }}) and acl.grantor = p.proowner and acl.grantee not in (p.proowner, 0)
{%- else -%}
from pg_class c, aclexplode(c.relacl) acl
where c.oid = {{ lauter_oid_of(relation) }} and acl.grantor = c.relowner and acl.grantee <> c.relowner
{%- endif %}
{%- endmacro %}

{# A function that is replaced keeps its grants. Functions are not listed, so any may have been there before. #}
{% macro postgres__function_execute_build_sql(build_sql, existing_relation, target_relation) %}
  {% do lauter_execute(build_sql, 'main') %}
  {% do lauter_annotate(target_relation, existing_relation or target_relation, rebuilt=false) %}
  {% do adapter.commit() %}
{% endmacro %}

{% macro postgres__get_grant_sql(relation, privilege, grantees) -%}
  grant {{ privilege }} on {{ 'function ' if relation.is_function }}{{ relation.render() }} to {{ grantees | join(', ') }}
{%- endmacro %}

{% macro postgres__get_revoke_sql(relation, privilege, grantees) -%}
  revoke {{ privilege }} on {{ 'function ' if relation.is_function }}{{ relation.render() }} from
  {%- for name in grantees %} {{ name if name == 'PUBLIC' else adapter.quote(name) }}{{ ',' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro postgres__get_create_index_sql(relation, index_dict) -%}
  {%- set index = adapter.parse_index(index_dict) -%}
create {{ 'unique ' if index.unique }}index {{ adapter.quote(index.render(relation)) }}
on {{ relation.render() }}{{ ' using ' ~ index.type if index.type }} ({{ index.columns | join(', ') }})
{%- endmacro %}

{% macro postgres__get_drop_index_sql(relation, index_name) -%}
  drop index if exists {{ adapter.quote(relation.schema) }}.{{ adapter.quote(index_name) }}
{%- endmacro %}

{% macro postgres__get_show_indexes_sql(relation) -%}
select relname as name, amname as method, indisunique as "unique",
  (select string_agg(pg_get_indexdef(indexrelid, place, true), ',' order by place)
   from generate_series(1, indnkeyatts) place) as column_names
from pg_index
join pg_class on pg_class.oid = indexrelid
join pg_am on pg_am.oid = relam
where indrelid = {{ lauter_oid_of(relation) }}
order by name
{%- endmacro %}
