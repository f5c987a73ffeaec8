{# Aggregates that several answers have. #}

{# For `columns`. #}
{% macro of(duration_ns) -%}
count(*) AS execution_count,
      sum({{ duration_ns }})::BIGINT AS total_ns,
      quantile_disc({{ duration_ns }}, [0, 0.5, 0.99, 1]) AS quantiles
{%- endmacro %}

{% macro columns(row) -%}
-- The number of times that the operator ran.
  {{ row }}.execution_count,
  -- The total duration of all executions of the operator.
  {{ row }}.total_ns,
  -- The mean duration of one execution.
  {{ row }}.total_ns / {{ row }}.execution_count AS mean_ns,
  -- The duration of the shortest execution.
  {{ row }}.quantiles[1] AS min_ns,
  -- The median duration: the smallest duration that half of the executions do not exceed.
  {{ row }}.quantiles[2] AS p50_ns,
  -- The 99th percentile: the smallest duration that 99% of the executions do not exceed.
  {{ row }}.quantiles[3] AS p99_ns,
  -- The duration of the longest execution.
  {{ row }}.quantiles[4] AS max_ns
{%- endmacro %}

{# An aggregate: the median, or the higher of the middle two. #}
{% macro upper_median(value) -%}
-quantile_disc(-({{ value }}), 0.5)
{%- endmacro %}
