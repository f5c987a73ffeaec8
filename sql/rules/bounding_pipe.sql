-- The busiest pipe of each op that takes much of the time. One that keeps the cube unit busy is as
-- it should be. At stake is the time in which the op does no arithmetic.
-- Grain: one row per device and op.
-- Key: capture_id, device_id, subject.
-- Applies: npu.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  kernels AS NOT MATERIALIZED (
    FROM {{ ref('derived.totals.kernels') }} WHERE computes_on_cores
  ),

  major_ops AS MATERIALIZED (
    SELECT
      capture_id, device_id, op,
      bool_or(op_class IS NOT NULL) AS is_built_in,
      sum(total_ns) AS total_ns,
      sum(total_ns) / nullif(kernel_ns, 0) AS share
    FROM kernels
    JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
    GROUP BY capture_id, device_id, op, kernel_ns
    HAVING share >= {{ threshold('bounding_pipe', 'kernel_ratio') }}
  ),

  major_kinds AS (
    SELECT DISTINCT capture_id, device_id, task_kind_id, op
    FROM kernels
    SEMI JOIN major_ops USING (capture_id, device_id, op)
  ),

  loads AS (
    SELECT capture_id, device_id, op, core, pipe, busy_cycles, cycles
    FROM {{ ref('core.pipe_loads') }} AS pipe_load
    JOIN major_kinds USING (capture_id, device_id, task_kind_id)
    UNION ALL
    SELECT capture_id, kernels.device_id, op, core, pipe, busy_cycles, cycles
    FROM {{ ref('core.pipe_loads') }} AS pipe_load
    JOIN kernels USING (capture_id, launch_number)
  ),

  pipes AS (
    SELECT
      capture_id, device_id, op, core, pipe, sum(busy_cycles) / nullif(sum(cycles), 0) AS busy_ratio
    FROM loads
    GROUP BY ALL
  ),

  bounds AS MATERIALIZED (
    SELECT
      capture_id, device_id,
      op,
      max({'ratio': round(busy_ratio, 6), 'pipe': pipe, 'core': core}) AS busiest,
      round(max(busy_ratio) FILTER (pipe IN ('cube', 'vec')), 6) AS arithmetic_ratio
    FROM pipes
    WHERE busy_ratio IS NOT NULL
    GROUP BY ALL
    HAVING bool_or(pipe = 'mte2') AND arithmetic_ratio IS NOT NULL
  ),

  -- Where no op is major there is nothing to find, provided that pipes were counted.
  checked AS (
    SELECT capture_id, device_id FROM bounds
    UNION ALL
    SELECT capture_id, device_id
    FROM {{ ref('derived.totals.devices') }} AS device
    ANTI JOIN major_ops USING (capture_id, device_id)
    WHERE 'pipes' IN capabilities
  )

SELECT
  capture_id, device_id,
  op AS subject,
  CASE
    WHEN busiest.ratio < {{ threshold('bounding_pipe', 'busy_ratio') }} THEN 'none'
    WHEN busiest.pipe = 'vec' THEN 'vector'
    WHEN busiest.pipe IN ('cube', 'scalar') THEN busiest.pipe
    ELSE 'memory'
  END || CASE WHEN is_built_in THEN '_built_in' ELSE '' END AS variant,
  'info' AS severity,
  total_ns * greatest(1 - arithmetic_ratio, 0) AS at_stake_ns,
  format(
    '{} takes {} of the kernels'' time. Its busiest pipe is {}{}, at {} of the cycles{}.',
    op, {{ wording.percent('share') }}, busiest.pipe,
    CASE busiest.core WHEN 'core' THEN '' ELSE ' on the ' || busiest.core || ' cores' END,
    {{ wording.percent('busiest.ratio') }},
    CASE
      WHEN busiest.pipe IN ('cube', 'vec') THEN ''
      ELSE '; arithmetic takes ' || {{ wording.percent('arithmetic_ratio') }}
    END
  ) AS evidence
FROM bounds
JOIN major_ops USING (capture_id, device_id, op)
WHERE NOT starts_with(variant, 'cube')
UNION ALL BY NAME
SELECT
  capture_id, device_id, CASE WHEN 'kernels' IN capabilities THEN 'pipes' ELSE 'kernels' END AS lack
FROM {{ ref('derived.totals.devices') }} AS device
ANTI JOIN checked USING (capture_id, device_id)
