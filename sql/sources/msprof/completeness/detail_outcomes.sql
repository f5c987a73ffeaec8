-- Which kernels should have counters and shapes. Neither is always collected, so the other kernels
-- are the measure: those of the same op, and all those before the stream's last record.
-- Grain: one row per device and detail.
-- Key: capture_id, device_id, code.
{% import 'sources/msprof/macros/edges.sql' as edges %}
{% set DEVICE = 'capture_id, device_id' %}
{# A kernel launched without an op library has no shapes, and a job can end in one or two. #}
{% set MOST_BARE_OPS = 2 %}
WITH
  ops AS (
    SELECT
      capture_id,
      task_kind_id,
      min(task_kind_id) OVER (PARTITION BY capture_id, op_name, kernel_name) AS op_id,
      role = 'compute' AND is_on_cores AS can_have_counters,
      role = 'compute' AND op_state = 'dynamic' AS can_have_shapes,
      coalesce(input_shapes, output_shapes) IS NOT NULL AS has_shapes
    FROM {{ ref('sources.msprof.matching.task_kinds') }}
    WHERE is_kernel AND is_op
  ),

  -- The counters' stream begins and stops apart from the log.
  inner_spans AS (
    SELECT
      {{ DEVICE }},
      min(device.start_ns) + sign(min(warm_up_count)) * {{ edges.MARGIN_NS }} AS after_ns,
      coalesce(min(stop_ns) - {{ edges.MARGIN_NS }}, {{ 2 ** 62 }}) AS before_ns
    FROM {{ ref('sources.msprof.metadata.devices') }} AS device
    JOIN {{ ref('sources.msprof.completeness.launch_outcomes') }} AS launches USING ({{ DEVICE }})
    JOIN {{ ref('sources.msprof.completeness.stream_spans') }} AS stream USING ({{ DEVICE }})
    WHERE NOT counts_chosen_kernels
    GROUP BY ALL
  ),

  -- Few rows are left: nearly all of an op's kernels have a record, or none has.
  groups AS (
    SELECT
      {{ DEVICE }},
      op_id,
      unnest(['counters', 'shapes']) AS detail,
      unnest([can_have_counters, can_have_shapes]) AS can_have,
      unnest([has_counters, has_shapes]) AS has,
      unnest([coalesce(is_inner, false), true]) AS is_due,
      kernel_count, first_ns, last_ns
    FROM (
      SELECT
        {{ DEVICE }}, op_id, can_have_counters, can_have_shapes, has_shapes,
        counted.task_index IS NOT NULL AS has_counters,
        start_ns >= after_ns AND start_ns + duration_ns < before_ns AS is_inner,
        count(*) AS kernel_count,
        min(start_ns) AS first_ns,
        max(start_ns) AS last_ns
      FROM {{ ref('core.tasks') }} AS task
      JOIN ops USING (capture_id, task_kind_id)
      LEFT JOIN inner_spans USING ({{ DEVICE }})
      LEFT JOIN (FROM {{ ref('sources.msprof.counters.core_counters') }} WHERE is_main) AS counted
        USING (capture_id, task_index)
      GROUP BY ALL
    )
  ),

  compared AS (
    SELECT
      *,
      bool_or(has) OVER (PARTITION BY {{ DEVICE }}, detail, op_id) AS op_has,
      first_ns > max(last_ns) FILTER (has) OVER (PARTITION BY {{ DEVICE }}, detail) AS is_later
    FROM groups
    WHERE can_have
  ),

  totals AS (
    SELECT
      {{ DEVICE }},
      detail,
      coalesce(sum(kernel_count) FILTER (NOT has AND is_due AND op_has), 0) AS uneven_count,
      coalesce(sum(kernel_count) FILTER (NOT op_has AND is_due AND is_later), 0) AS later_count,
      count(DISTINCT op_id) FILTER (NOT op_has AND is_later) AS later_op_count,
      bool_and(op_has OR is_later OR NOT is_due) AS kept_pace
    FROM compared
    GROUP BY ALL
  )

SELECT
  {{ DEVICE }},
  -- The issue's code.
  'kernels_without_' || detail AS code,
  -- The kernels that lack the detail.
  (uneven_count + CASE
    WHEN kept_pace AND (detail = 'counters' OR later_op_count > {{ MOST_BARE_OPS }})
      THEN later_count
    ELSE 0
  END)::BIGINT AS record_count
FROM totals
