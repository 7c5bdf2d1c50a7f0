{# The schemas in which a session of `output`, a dict like `target`, looks for a table that is named without one. #}
{% macro default__lauter_search_path(output) %}{{ return([output.schema]) }}{% endmacro %}
