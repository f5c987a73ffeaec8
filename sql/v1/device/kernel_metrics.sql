-- What the hardware counted while a kernel ran. Which metrics there are depends on the group that
-- was collected (`devices.metric_group`). Only the kinds of core that the kernel used have rows.
-- Grain: one row per metric of a kernel's execution on one kind of core.
-- Key: task_key, core, metric.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'sources/msprof/macros/counters.sql' as counters %}
{% set counted -%}
{% for n in counters.SLOTS %}
          {{ '+ ' if n }}plan.weight_{{ n }} * counted.counter_{{ n }}
{% endfor %}
{%- endset %}
{# It is an estimate, which blocks of unequal length can put above the kernel's duration. #}
{% set core_time_ns -%}
{% set estimate = counters.core_time_ns('counted', 'plan.core_count', 'mhz') %}
CASE WHEN {{ estimate }} > duration_ns THEN duration_ns ELSE {{ estimate }} END
{%- endset %}
WITH
  kernels AS NOT MATERIALIZED (
    SELECT capture_id, task_index, device_id, duration_ns, op_name, op_type
    FROM {{ ref('sources.msprof.matching.tasks') }} AS task
    JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS op USING (capture_id, task_kind_id)
    WHERE op.is_kernel
  ),

  counted_kernels AS NOT MATERIALIZED (
    SELECT
      kernels.*,
      counted.side,
      counted.block_count,
      counted.mhz,
      counted.measured_ns,
      {% for n in counters.SLOTS %}
      counted.counter_{{ n }}::DOUBLE AS counter_{{ n }},
      {% endfor %}
      counted.cycles::DOUBLE AS cycles,
      has_overflowed IS NOT TRUE
        AND counted.cycles <= {{ counters.most_cycles('duration_ns') }} AS is_credible
    FROM {{ ref('sources.msprof.counters.core_counters') }} AS counted
    JOIN kernels USING (capture_id, task_index)
  ),

  core_metrics AS NOT MATERIALIZED (
    SELECT
      capture_id, task_index, device_id, op_name, op_type, side, plan.metric, plan.unit,
      CASE CASE WHEN is_credible THEN plan.formula END
        {% for name in counters.FORMULAS %}
        WHEN '{{ name }}' THEN {{ counters.formula(
          name, 'side', counted, counters.in_slot('counted', 'plan.divisor_slot'),
          'counted.cycles', core_time_ns, 'counted.mhz', 'plan.core_count', 'counted.duration_ns'
        ) }}
        {% endfor %}
      END AS value
    FROM counted_kernels AS counted
    JOIN {{ ref('sources.msprof.counters.metric_plans') }} AS plan USING (capture_id, device_id, side)
    WHERE plan.is_available
  ),

  metrics AS (
    FROM core_metrics
    UNION ALL
    SELECT
      capture_id, task_index, device_id, op_name, op_type, side, 'memory_bound', 'ratio',
      max(value) FILTER (starts_with(metric, 'mte2'))
        / nullif(max(value) FILTER (NOT starts_with(metric, 'mte2')), 0)
    FROM core_metrics
    WHERE side = 'core' AND regexp_full_match(metric, '(mte2|mac|vec)(_exe)?_ratio')
    GROUP BY ALL
    HAVING bool_or(starts_with(metric, 'mte2'))
    UNION ALL
    SELECT
      capture_id, task_index, kernels.device_id, kernels.op_name, op_type, 'all',
      unnest(['l2_victim_rate', 'l2_hit_rate'][:1 + counts_hits::INTEGER]), 'ratio',
      unnest([l2.victim_rate, l2.hit_rate][:1 + counts_hits::INTEGER])
    FROM kernels
    JOIN {{ ref('sources.msprof.counters.l2_cache_rates') }} AS l2 USING (capture_id, task_index)
  )

SELECT
  {{ columns.capture_id('metrics') }},
  -- The kernel's execution; joins `kernels`.
  {{ columns.key('task', 'metrics', 'task_index') }} AS task_key,
  {{ columns.device('metrics') }},
  -- The op's name.
  metrics.op_name AS name,
  -- The op's type.
  metrics.op_type,
  -- The kind of core: `cube` or `vector`; `core` on a chip with one kind; `all` for the L2 cache.
  metrics.side AS core,
  -- The metric, such as `core_time`, `total_cycles`, `mac_ratio` or `mte2_time`. The event of a
  -- custom group is `r` and its hexadecimal id.
  metrics.metric,
  -- Its value, at the frequency that the cores really had. Times are NULL without a block count,
  -- and all are if a counter overflowed or is impossible.
  metrics.value,
  -- `ns`, `cycles`, `ratio`, `count`, `bytes` or `GiB/s`.
  metrics.unit
FROM metrics
