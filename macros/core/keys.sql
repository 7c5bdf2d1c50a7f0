{# The `unique_key` of an incremental model or a snapshot: what the new rows have in it, and when two rows share it. #}

{# The key's columns or expressions. Some projects write several in one text, with commas between. #}
{% macro lauter_key_parts(unique_key) %}
  {% if unique_key is not string %}{{ return(lauter_as_list(unique_key) | select | list) }}{% endif %}
  {% set parts, pending = [], [] %}
  {% for piece in modules.re.sub('^\\s*\\(([^()]*)\\)\\s*$', '\\1', unique_key).split(',') %}
    {% do pending.append(piece) %}
    {% set part = pending | join(',') %}
    {% set bare = modules.re.sub("'[^']*'" ~ '|"[^"]*"', '', part) %}
    {% if "'" not in bare and '"' not in bare and bare.count('(') + bare.count('[') == bare.count(')') + bare.count(']') %}
      {% do parts.append(part | trim) %}
      {% do pending.clear() %}
    {% endif %}
  {% endfor %}
  {{ return([unique_key] if pending else parts | select | list) }}
{% endmacro %}

{# The condition that a row has no key at all. `prefix` qualifies each part. #}
{% macro lauter_is_keyless(parts, prefix='') -%}
  ({% for part in parts %}({{ prefix }}{{ part }}) is null{{ ' and ' if not loop.last }}{% endfor %})
{%- endmacro %}

{# The names under which a subquery gives the parts, so that they clash with no column of the query around it. #}
{% macro lauter_key_labels(parts) %}
  {% set labels = [] %}
  {% for part in parts %}{% do labels.append('lauter_key_' ~ loop.index) %}{% endfor %}
  {{ return(labels) }}
{% endmacro %}

{% macro lauter_labelled_keys(parts) -%}
  {% for part in parts %}{{ part }} as lauter_key_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# Reads the keys of `rows` once, and gives:
     row_count     right only if `finds_repeats`; else just the rows with a NULL are read, which an engine finds quickly
     nullable      the parts that are NULL in some row
     has_keyless   whether a row is NULL in every part
     has_repeats   whether two rows have the same key; looked for only if `finds_repeats`, since grouping is slow
   Rows without a key count as repeats only if `keyless_match`, which makes their NULLs a key like any other.
   The answer is kept for lauter_same_key, so call this on the new rows before any SQL that matches them is made. #}
{% macro lauter_survey_keys(rows, parts, finds_repeats, keyless_match) %}
  {% set labels = lauter_key_labels(parts) %}
  {% set is_keyless = lauter_is_keyless(labels) %}
  {% set query -%}
select sum(lauter_rows), max(case when {{ '1 = 0' if keyless_match else is_keyless }} then 1 else lauter_rows end),
  max(case when {{ is_keyless }} then 1 else 0 end)
  {%- for label in labels %}, count(*) - count({{ label }}){% endfor %}
from (
  select {{ labels | join(', ') }}, {{ 'count(*)' if finds_repeats else '1' }} as lauter_rows
  from (select {{ lauter_labelled_keys(parts) }} from {{ rows }}) as lauter_keys
  {{ 'group by ' ~ labels | join(', ') if finds_repeats else 'where ' ~ labels | join(' is null or ') ~ ' is null' }}
) as lauter_counts
  {%- endset %}
  {% set found = run_query(query).rows[0] %}
  {% set nullable = [] %}
  {% for part in parts if found[3 + parts.index(part)] %}{% do nullable.append(part) %}{% endfor %}
  {% set survey = {'row_count': found[0] or 0, 'has_repeats': (found[1] or 0) > 1, 'has_keyless': (found[2] or 0) > 0,
                   'nullable': nullable, 'keyless_match': keyless_match} %}
  {% do store_result('lauter_keys', response=survey) %}
  {{ return(survey) }}
{% endmacro %}

{# What lauter_survey_keys found for this node. A project's own materialization makes no survey. #}
{% macro lauter_surveyed_keys() %}
  {% set stored = load_result('lauter_keys') if execute else none %}
  {{ return(stored.response if stored else {'nullable': [], 'has_keyless': false, 'keyless_match': false}) }}
{% endmacro %}

{# The conditions under which a new row and an old one have the same key. `new` and `old` are the SQL of the parts on
   each side. NULL matches itself, but only where the new rows have one, since engines join faster by equality. #}
{% macro lauter_same_key(parts, new, old) %}
  {% set survey = lauter_surveyed_keys() %}
  {% set spares_keyless = survey.has_keyless and not survey.keyless_match %}
  {% set conditions = [] %}
  {% for part, left, right in zip(parts, new, old) %}
    {% set may_be_null = part in survey.nullable and not (spares_keyless and parts | length == 1) %}
    {% do conditions.append(lauter_same(left, right) if may_be_null else left ~ ' = ' ~ right) %}
  {% endfor %}
  {% if spares_keyless and parts | length > 1 %}
    {# Any condition but an equality of the two sides would have DuckDB merge by a loop over all pairs. #}
    {% do conditions.append(lauter_one_if_keyed(new) ~ ' = ' ~ lauter_one_if_keyed(old)) %}
  {% endif %}
  {{ return(conditions) }}
{% endmacro %}

{# NULL for a row without a key, so that it equals no other. #}
{% macro lauter_one_if_keyed(parts) -%}
  case when not {{ lauter_is_keyless(parts) }} then 1 end
{%- endmacro %}

{% macro lauter_prefixed(prefix, names, suffix='') %}
  {% set prefixed = [] %}
  {% for name in names %}{% do prefixed.append(prefix ~ name ~ suffix) %}{% endfor %}
  {{ return(prefixed) }}
{% endmacro %}

{# The condition that `rows` has the key of the row at hand. #}
{% macro lauter_key_is_in(parts, rows) -%}
exists (select 1 from (select distinct {{ lauter_labelled_keys(parts) }} from {{ rows }}) as lauter_keys
  where {{ lauter_same_key(parts, lauter_key_labels(parts), lauter_prefixed('(', parts, ')')) | join(' and ') }})
{%- endmacro %}

{# Equality under which NULL matches NULL, in a form that the engine can join by. #}
{% macro default__lauter_same(left, right) -%}
  (({{ left }}) is not distinct from ({{ right }}))
{%- endmacro %}

{# The first few keys that several of the rows share, in words. Empty if there are none. #}
{% macro lauter_repeated_keys(rows, parts, condition=none) %}
  {% set shown = 3 %}
  {% set key = parts | join(', ') %}
  {% set query -%}
select count(*), {{ key }} from {{ rows }}{{ ' where ' ~ condition if condition }}
group by {{ key }} having count(*) > 1
order by {{ key }}
  {%- endset %}
  {% set found = [] %}
  {% for row in run_query(get_limit_subquery_sql(query, shown + 1)).rows %}
    {% do found.append(lauter_spell_key(parts, row[1:]) ~ ' (' ~ row[0] ~ ' rows)' if loop.index <= shown else 'and more') %}
  {% endfor %}
  {{ return(found | join('; ')) }}
{% endmacro %}

{% macro lauter_spell_key(parts, values) -%}
  {%- for part, value in zip(parts, values) -%}
    {{ ', ' if not loop.first }}{{ part }} = {{ 'NULL' if value is none else lauter_literal(value) if value is string else value }}
  {%- endfor -%}
{%- endmacro %}
