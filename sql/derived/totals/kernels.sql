-- The kernels of each device, added up by what they have in common, and its measured launches.
-- Grain: one row per device, stream and kind of kernel; or per launch.
-- Key: capture_id, device_id, stream_id, task_kind_id, launch_number.
-- Storage: stored.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/devices.sql' as devices %}
WITH
  totals AS (
    SELECT
      capture_id, device_id, stream_id, task_kind_id,
      count(*) AS execution_count,
      sum(duration_ns)::BIGINT AS total_ns,
      max(duration_ns) AS max_ns
    FROM {{ ref('core.tasks') }}
    GROUP BY ALL
  )

SELECT
  totals.*,
  op_name,
  {{ columns.op('kind.op_type', 'op_name') }} AS op,
  input_shapes,
  op_class,
  family,
  fused_kind,
  is_expert,
  core_type,
  core_type IN ('MIX_AIC', 'MIX_AIV') AS is_mix,
  block_count::BIGINT AS block_count,
  -- The device's cores of the kind that it ran on.
  CASE
    WHEN core_type IN ('AI_CORE', 'MIX_AIC') THEN cube_core_count
    WHEN core_type IN ('AI_VECTOR_CORE', 'MIX_AIV') THEN vector_core_count
  END AS core_count,
  computes,
  -- Nearly all kernels do, so one whose kind of core is not known counts.
  (is_on_cores OR core_type IS NULL) AND computes AS computes_on_cores
FROM totals
JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
JOIN {{ ref('derived.kernels.kinds') }} AS known USING (capture_id, task_kind_id)
JOIN {{ ref('core.devices') }} AS device USING (capture_id, device_id)

UNION ALL BY NAME

SELECT
  capture_id,
  coalesce(device_id, {{ devices.NONE }}) AS device_id,
  launch_number,
  1 AS execution_count,
  duration_ns AS total_ns,
  duration_ns AS max_ns,
  kernel_name AS op,
  kernel_type = 'mix' AS is_mix,
  block_dim AS block_count,
  core_count,
  true AS computes,
  true AS computes_on_cores
FROM {{ ref('core.launches') }}
