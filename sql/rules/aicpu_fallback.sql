-- Ops that compute on the AI CPU. Those that communicate, fetch input, or drive a kernel of their
-- own name on the cores, belong there.
-- Grain: one row per device and op.
-- Key: capture_id, device_id, subject.
-- Applies: timeline, npu.
-- Requires: kernels, core_types.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  on_aicpu AS (
    FROM {{ ref('derived.totals.kernels') }}
    WHERE core_type = 'AI_CPU' AND computes AND op_name IS NOT NULL AND op <> 'GetNext'
  ),

  namesakes AS (
    SELECT DISTINCT capture_id, task_kind_id, op_name, core_type = 'AI_CPU' AS is_on_aicpu
    FROM {{ ref('derived.totals.kernels') }}
    WINDOW same_name AS (PARTITION BY capture_id, op_name)
    QUALIFY min(is_on_aicpu) OVER same_name < max(is_on_aicpu) OVER same_name
  ),

  overlaps_seen AS (
    SELECT
      capture_id, device_id, op_name,
      NOT is_on_aicpu AND start_ns < max(start_ns + duration_ns) FILTER (is_on_aicpu) OVER (
        PARTITION BY capture_id, device_id, op_name ORDER BY start_ns, is_on_aicpu DESC
      ) AS is_driven,
      is_on_aicpu
    FROM {{ ref('core.tasks') }} AS task
    JOIN namesakes USING (capture_id, task_kind_id)
  ),

  drivers AS (
    SELECT capture_id, device_id, op_name
    FROM overlaps_seen
    WHERE NOT is_on_aicpu
    GROUP BY ALL
    HAVING count(*) FILTER (is_driven) > count(*) / 2
  ),

  ops AS (
    SELECT
      capture_id, device_id, op,
      sum(execution_count) AS execution_count, sum(total_ns) AS total_ns, max(max_ns) AS max_ns
    FROM on_aicpu
    ANTI JOIN drivers USING (capture_id, device_id, op_name)
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  op AS subject,
  total_ns AS at_stake_ns,
  format(
    '{} ran on the AI CPU {} and took {}, which is {} of the kernel time.',
    op, {{ wording.counted('execution_count', 'time') }}, {{ wording.time('total_ns') }},
    {{ wording.percent('total_ns / nullif(kernel_ns, 0)') }}
  ) AS evidence
FROM ops
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
WHERE max_ns >= {{ threshold('aicpu_fallback', 'long_ns') }}
  AND total_ns >= kernel_ns * {{ threshold('aicpu_fallback', 'kernel_ratio') }}
