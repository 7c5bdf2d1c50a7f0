{# What keeps an incremental model from doubling or losing a row whose `unique_key` does not identify it. #}

{# What the engine's strategy does with the key:
     'merge'     updates the old row that has it
     'replace'   deletes the old rows that have it; so a key may stand for a group of rows
     'nothing'   ignores it, though the model's author may not know
     none        has no use for one #}
{% macro default__lauter_key_use(strategy) %}
  {{ return({'merge': 'merge', 'delete+insert': 'replace', 'default': 'replace'}.get(strategy)) }}
{% endmacro %}

{# The parts by which the model's strategy matches rows, if all can be read from rows with these `columns`. A check
   must not be what fails a model, so it takes an expression only if the strategy is about to run it too. #}
{% macro lauter_checked_key_parts(columns, is_evaluated) %}
  {% set parts = lauter_key_parts(config.get('merge_on_using_columns') or config.get('unique_key')) %}
  {% set spellings = columns | map(attribute='quoted') | list %}
  {% set bare = columns | map(attribute='name') | list %}
  {% for part in parts if part not in spellings %}
    {% set is_name = modules.re.fullmatch('\\w+', part) %}
    {% set is_readable = part | lower in (bare | map('lower') if is_evaluated else bare) if is_name else is_evaluated %}
    {% if not is_readable %}{{ return([]) }}{% endif %}
  {% endfor %}
  {{ return(parts) }}
{% endmacro %}

{# dbt's flag by which a project says that NULL is a key like any other, in a merge. #}
{% macro lauter_keyless_rows_match(use) %}
  {{ return(use == 'merge' and adapter.behavior.enable_truthy_nulls_equals_macro.no_warn) }}
{% endmacro %}

{# A first build stores just what the query gave, so it only warns of keys that would stop a later run. #}
{% macro lauter_warn_of_bad_keys(table) %}
  {% set use = lauter_key_use(config.get('incremental_strategy') or 'default') %}
  {% if use not in ['merge', 'replace'] or not config.get('unique_key') %}{{ return('') }}{% endif %}
  {% set parts = lauter_checked_key_parts(adapter.get_columns_in_relation(table), is_evaluated=false) %}
  {% if not parts %}{{ return('') }}{% endif %}
  {% set is_keyless = lauter_is_keyless(parts) %}
  {% if not lauter_keyless_rows_match(use) and lauter_has_rows(table, is_keyless) %}
    {% do lauter_warn_of_keyless_rows(parts) %}
  {% endif %}
  {% if use == 'merge' %}
    {# Grouping a whole new table would add a sixth to the time of building it. #}
    {% set first_rows = get_limit_subquery_sql('select ' ~ parts | unique | join(', ') ~ ' from ' ~ table, 100000) %}
    {% set repeated = lauter_repeated_keys('(' ~ first_rows ~ ') as first_rows', parts, 'not ' ~ is_keyless) %}
    {% if repeated %}
      {% do exceptions.lauter_warn('RepeatedUniqueKey', 'repeated-unique-key',
          "the model '" ~ model.name ~ "' gives duplicates of its unique_key, so a later run that merges them will fail: " ~ repeated,
          lauter_repeated_key_hint()) %}
    {% endif %}
  {% endif %}
{% endmacro %}

{% macro lauter_warn_of_keyless_rows(parts) %}
  {% do exceptions.lauter_warn('NullUniqueKey', 'null-unique-key',
      "the model '" ~ model.name ~ "' gives rows whose unique_key '" ~ parts | join(', ')
      ~ "' is NULL; a later run will fail if it cannot tell whether they have changed", lauter_keyless_hint()) %}
{% endmacro %}

{% macro lauter_keyless_hint() -%}
  leave those rows out, or give the key a value with coalesce()
{%- endmacro %}

{% macro lauter_repeated_key_hint() -%}
  keep one row for each key, or use the delete+insert strategy if a key stands for a group of rows
{%- endmacro %}

{# Fails unless the strategy will give the right rows for the keys of the batch. `plan` is the strategy's argument.
   Gives the survey of a batch that is to be merged, and else none. #}
{% macro lauter_check_batch_keys(strategy, plan, staged_columns) %}
  {% set use = lauter_key_use(config.get('incremental_strategy') or 'default') %}
  {% set parts = lauter_checked_key_parts(staged_columns, is_evaluated=use != 'nothing') if use else [] %}
  {% if not parts %}{{ return(none) }}{% endif %}
  {% set survey = lauter_survey_keys(plan.temp_relation, parts, use == 'merge', lauter_keyless_rows_match(use)) %}
  {% if use == 'nothing' %}{{ return(lauter_refuse_appending_held_keys(plan, parts)) }}{% endif %}
  {% if survey.has_repeats %}{% do lauter_refuse_repeats_in_batch(strategy, plan, parts, survey) %}{% endif %}
  {% if survey.has_keyless and not survey.keyless_match %}
    {% do lauter_warn_of_keyless_rows(parts) %}
    {% do lauter_settle_keyless_rows(plan, parts, staged_columns) %}
  {% endif %}
  {{ return(dict(survey, parts=parts) if use == 'merge' and not survey.has_repeats else none) }}
{% endmacro %}

{% macro lauter_refuse_repeats_in_batch(strategy, plan, parts, survey) %}
  {# A project's own merge may choose among the rows itself. Then it reads a query of the batch, not the batch. #}
  {% if not modules.re.search('(?i)using\\s+' ~ modules.re.escape(plan.temp_relation | string), strategy(plan)) %}{{ return('') }}{% endif %}
  {# A predicate that compares a column of the new row makes that column a part of the key. #}
  {% set predicates = normalize_incremental_predicates(plan.incremental_predicates) | join(' ') %}
  {% set joined = modules.re.findall('(?i)(?:DBT_INTERNAL_SOURCE\\.("[^"]+"|\\w+)\\s*=\\s*DBT_INTERNAL_DEST\\.'
                                     ~ '|DBT_INTERNAL_DEST\\.\\S+\\s*=\\s*DBT_INTERNAL_SOURCE\\.("[^"]+"|\\w+))', predicates) %}
  {% set whole_key = (parts + joined | map('join') | list) | unique | list %}
  {% set repeated = lauter_repeated_keys(
      plan.temp_relation, whole_key, none if survey.keyless_match else 'not ' ~ lauter_is_keyless(parts)) %}
  {% if repeated %}
    {% do exceptions.lauter_refuse('repeated-unique-key',
        "the model '" ~ model.name ~ "' gives duplicates of its unique_key, and a merge cannot tell which to keep, so the table"
        ~ " is unchanged: " ~ repeated, lauter_repeated_key_hint()) %}
  {% endif %}
{% endmacro %}

{# A merge would copy one new row over each of the old rows that have its key. #}
{% macro lauter_refuse_repeats_in_table(plan, parts) %}
  {% set conditions = lauter_merge_key_conditions(parts) + normalize_incremental_predicates(plan.incremental_predicates) %}
  {% set pairs -%}
(select DBT_INTERNAL_SOURCE.* from {{ plan.target_relation }} as DBT_INTERNAL_DEST
join {{ plan.temp_relation }} as DBT_INTERNAL_SOURCE on {{ lauter_all_of(conditions) }}) as lauter_pairs
  {%- endset %}
  {% set repeated = lauter_repeated_keys(pairs, parts) %}
  {% if repeated %}
    {% do exceptions.lauter_refuse('repeated-unique-key',
        "the table of the model '" ~ model.name ~ "' has several rows for a key that is to be merged, so it is unchanged: " ~ repeated,
        "run with --full-refresh, or once with the delete+insert strategy, which replaces them all") %}
  {% endif %}
{% endmacro %}

{% macro lauter_refuse_appending_held_keys(plan, parts) %}
  {% set query = 'select ' ~ parts | join(', ') ~ ' from ' ~ plan.target_relation ~ ' where ' ~ lauter_key_is_in(parts, plan.temp_relation) %}
  {% for row in run_query(get_limit_subquery_sql(query, 1)).rows %}
    {% do exceptions.lauter_refuse('unused-unique-key',
        "the model '" ~ model.name ~ "' gives a key that its table has already, and the default strategy would append it a second"
        ~ " time, so the table is unchanged: " ~ lauter_spell_key(parts, row),
        "set incremental_strategy to 'merge' or 'delete+insert' to replace such rows, or to 'append' to keep them all") %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{# Rows without a key can be known only by their values. Those that the table holds already leave the batch, and the
   others are new. But if the table also holds one that was not sent again, a new one may be its later version. #}
{% macro lauter_settle_keyless_rows(plan, parts, staged_columns) %}
  {% set held = plan.dest_columns | map(attribute='name') | map('lower') | list %}
  {% set values = [] %}
  {% for column in staged_columns if column.name | lower in held %}
    {% set lacks_equality = column.dtype | lower in ['json', 'xml'] %}
    {% do values.append(dbt.cast(column.quoted, dbt.type_string()) if lacks_equality else column.quoted) %}
  {% endfor %}
  {% set labels = lauter_key_labels(values) %}
  {# Postgres expects a plain `is null` to leave few rows, and would then compare all pairs of them. #}
  {% set is_keyless = 'case when ' ~ lauter_is_keyless(parts) ~ ' then 1 else 0 end > 0' %}
  {% set old_rows = 'select ' ~ lauter_labelled_keys(values) ~ ' from ' ~ plan.target_relation ~ ' where ' ~ is_keyless %}
  {% set query -%}
select count(case when in_batch = 0 then 1 end), count(case when in_table = 0 then 1 end),
  count(case when in_table = in_batch then 1 end), count(*)
from (
  select sum(1 - is_new) as in_table, sum(is_new) as in_batch
  from (
    select *, 0 as is_new from ({{ old_rows }}) as lauter_old
    union all
    select {{ values | join(', ') }}, 1 from {{ plan.temp_relation }} where {{ is_keyless }}
  ) as lauter_rows
  group by {{ labels | join(', ') }}
) as lauter_counts
  {%- endset %}
  {% set unsent, new, resent, in_all = run_query(query).rows[0] %}
  {% if (unsent and new) or unsent + new + resent < in_all %}
    {% do exceptions.lauter_refuse('null-unique-key',
        "the model '" ~ model.name ~ "' gives rows whose unique_key '" ~ parts | join(', ') ~ "' is NULL, and its table has other"
        ~ " such rows; nothing says whether the new ones replace those, so the table is unchanged",
        lauter_keyless_hint() ~ ", then run with --full-refresh") %}
  {% elif resent %}
    {% set same = [] %}
    {% for label, value in zip(labels, values) %}{% do same.append(lauter_same(label, value)) %}{% endfor %}
    {% do lauter_execute('delete from ' ~ plan.temp_relation ~ ' where ' ~ is_keyless
        ~ (' and exists (select 1 from (' ~ old_rows ~ ') as lauter_old where ' ~ same | join(' and ') ~ ')' if new else '')) %}
  {% endif %}
{% endmacro %}
