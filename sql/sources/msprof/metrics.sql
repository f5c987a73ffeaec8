-- The cores' counters, turned into the metrics of the group that was collected, and the memory's.
-- Into: core.metrics.
-- Storage: view.
{% import 'sources/msprof/macros/counters.sql' as counters %}
WITH
  kernels AS NOT MATERIALIZED (
    SELECT capture_id, task_index, device_id, task_kind_id, duration_ns
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE is_kernel) AS kind
      USING (capture_id, task_kind_id)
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

  operands AS NOT MATERIALIZED (
    SELECT
      capture_id, task_index, device_id, task_kind_id, side, metric, unit, cycles, mhz, core_count,
      duration_ns,
      CASE WHEN is_credible THEN plan.formula END AS formula,
      {{ counters.weighted('plan', 'counted') }} AS weighted,
      {{ counters.in_slot('counted', 'plan.divisor_slot') }} AS divisor,
      {{ counters.core_time_ns('counted', 'plan.core_count', 'counted.mhz') }} AS estimate_ns,
      -- Blocks of unequal length can put the estimate above the kernel's duration.
      CASE WHEN estimate_ns > duration_ns THEN duration_ns ELSE estimate_ns END AS core_time_ns
    FROM counted_kernels AS counted
    JOIN {{ ref('sources.msprof.counters.metric_plans') }} AS plan
      USING (capture_id, device_id, side)
    WHERE plan.is_available
  ),

  core_metrics AS NOT MATERIALIZED (
    SELECT
      capture_id, task_index, device_id, task_kind_id, side AS core, metric, unit,
      CASE formula
        {% for row in table('metric_formulas') %}
        WHEN '{{ row.formula }}' THEN {{ row.definition }}
        {% endfor %}
      END AS value
    FROM operands
  )

FROM core_metrics
UNION ALL
SELECT
  capture_id, task_index, device_id, task_kind_id, core, 'memory_bound', 'ratio',
  max(value) FILTER (starts_with(metric, 'mte2'))
    / nullif(max(value) FILTER (NOT starts_with(metric, 'mte2')), 0)
FROM core_metrics
WHERE core = 'core' AND regexp_full_match(metric, '(mte2|mac|vec)(_exe)?_ratio')
GROUP BY ALL
HAVING bool_or(starts_with(metric, 'mte2'))
UNION ALL
SELECT
  capture_id, task_index, kernels.device_id, task_kind_id, 'all',
  unnest(CASE part
    WHEN 'l2' THEN ['l2_victim_rate', 'l2_hit_rate'][:1 + counts_hits::INTEGER]
    WHEN 'tlb' THEN ['tlb_miss_rate', 'tlb_hit_rate']
    WHEN 'pages' THEN ['page_faults']
  END),
  CASE part WHEN 'pages' THEN 'count' ELSE 'ratio' END,
  unnest(CASE part
    WHEN 'l2' THEN [victim_rate, hit_rate][:1 + counts_hits::INTEGER]
    WHEN 'tlb' THEN [miss_rate, hit_rate]
    WHEN 'pages' THEN [fault_count::DOUBLE]
  END)
FROM kernels
JOIN {{ ref('sources.msprof.counters.memory_counters') }} AS counted USING (capture_id, task_index)
