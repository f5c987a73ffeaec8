{# The pipe whose share of the cycles a metric is, if any. #}
{% macro of_metric(metric) -%}
CASE
    WHEN regexp_full_match({{ metric }}, '(mac|vec|scalar|mte\d|fixpipe)(_exe)?_ratio')
      THEN replace(split_part({{ metric }}, '_', 1), 'mac', 'cube')
  END
{%- endmacro %}
