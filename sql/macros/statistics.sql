{# Aggregates that several answers have. #}

{# For `columns`. #}
{% macro of(duration_ns) -%}
count(*) AS execution_count,
      sum({{ duration_ns }})::BIGINT AS total_ns,
      quantile_disc({{ duration_ns }}, [0, 0.5, 0.99, 1]) AS quantiles
{%- endmacro %}

{% macro columns(row) -%}
-- How often it ran.
  {{ row }}.execution_count,
  -- The sum of its durations.
  {{ row }}.total_ns,
  -- Their mean.
  {{ row }}.total_ns / {{ row }}.execution_count AS mean_ns,
  -- The shortest.
  {{ row }}.quantiles[1] AS min_ns,
  -- The least duration that half of them do not exceed.
  {{ row }}.quantiles[2] AS p50_ns,
  -- The least duration that 99% of them do not exceed.
  {{ row }}.quantiles[3] AS p99_ns,
  -- The longest.
  {{ row }}.quantiles[4] AS max_ns
{%- endmacro %}

{# An aggregate: the median, or the higher of the middle two. #}
{% macro upper_median(value) -%}
-quantile_disc(-({{ value }}), 0.5)
{%- endmacro %}
