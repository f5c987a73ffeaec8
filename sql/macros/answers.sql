{# What the answers and their rules have in common. #}

{% set DEVICE = 'capture_id, device_id' %}

{# What stands for the op of a kernel that has no name. #}
{% set UNNAMED = "'(unnamed)'" %}

{# A value of data/thresholds.csv. As a constant it costs the planner nothing. #}
{% macro threshold(rule, name) -%}
{% set rows = table('thresholds') | selectattr('rule', 'eq', rule) %}
{{ (rows | selectattr('name', 'eq', name) | first).value }}
{%- endmacro %}

{# The columns that say whose row it is. The query needs `join_owner`. #}
{% macro owner() -%}
-- The job; joins `runs`.
  owner.run,
  -- The capture; joins `captures`.
  owner.capture_id,
  -- The device; joins `devices`.
  owner.device_key,
  -- The device's number on its host.
  owner.device_id,
  -- The device's rank in the job.
  owner.rank
{%- endmacro %}

{% macro owners() -%}
(
  SELECT capture.run, capture_id, device_key, device_id, rank, host.start_ns AS origin_ns
  FROM {{ ref('v1.capture.devices') }} AS device
  JOIN {{ ref('raw.captures') }} AS capture USING (capture_id)
  JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
)
{%- endmacro %}

{% macro join_owner() -%}
JOIN {{ owners() }} AS owner USING ({{ DEVICE }})
{%- endmacro %}

{# Aggregates over `duration_ns`, for `statistics`. #}
{% macro measured() -%}
count(*) AS execution_count,
      sum(duration_ns)::BIGINT AS total_ns,
      quantile_disc(duration_ns, [0, 0.5, 0.99, 1]) AS quantiles
{%- endmacro %}

{% macro statistics(row) -%}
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

{% macro time(ns) -%}
CASE
    WHEN {{ ns }} >= 1e9 THEN printf('%.2f s', ({{ ns }}) / 1e9)
    WHEN {{ ns }} >= 1e6 THEN printf('%.2f ms', ({{ ns }}) / 1e6)
    ELSE printf('%.1f µs', ({{ ns }}) / 1e3)
  END
{%- endmacro %}

{% macro percent(ratio) -%}
printf('%.0f%%', 100::DOUBLE * ({{ ratio }}))
{%- endmacro %}

{% macro counted(count, noun, plural=none) -%}
format('{:,} ', ({{ count }})::BIGINT)
    || CASE {{ count }} WHEN 1 THEN '{{ noun }}' ELSE '{{ plural or noun ~ 's' }}' END
{%- endmacro %}

{# What a launch to an idle device takes at this time, by a row of derived.timeline.clock_lags. #}
{% macro lag_ns(lags, at_ns) -%}
({{ lags }}.first_lag_ns + ({{ lags }}.drift_ratio * ({{ at_ns }} - {{ lags }}.origin_ns))::BIGINT)
{%- endmacro %}

{# The part of that which no dispatch explains: the least by which the device's clock is ahead. #}
{% macro skew_ns(lags, at_ns) -%}
{% set lag = lag_ns(lags, at_ns) %}
(greatest({{ lag }} - {{ threshold('idle_gaps', 'short_ns') }}, 0) + least({{ lag }}, 0))
{%- endmacro %}
