-- The NPUs that each capture recorded.
-- Grain: one row per device of a capture.
-- Key: device_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  operator_devices AS (
    SELECT
      capture_id,
      device_id,
      min(chip) AS chip,
      min(cores)::INTEGER AS cube_core_count,
      min(cores * vectors_per_cube) FILTER (family <> '310P')::INTEGER AS vector_core_count,
      min(rated_mhz) AS rated_mhz
    FROM {{ ref('sources.msprof_op.launches.launches') }}
    WHERE device_id IS NOT NULL
    GROUP BY ALL
  ),

  totals AS (
    SELECT
      capture_id,
      device_id,
      max(task_count) AS task_count,
      max(total_count) FILTER (measure = 'kernels_with_shapes') AS kernel_count
    FROM {{ ref('sources.msprof.completeness.coverage') }}
    GROUP BY ALL
  )

SELECT
  {{ columns.capture_id('device') }},
  -- Identifies the device of this capture.
  {{ columns.key('device', 'device', 'device_id') }} AS device_key,
  -- The device's number on its host.
  device.device_id,
  -- Its rank in the job: as recorded, or else from its communication.
  ranked.rank,
  -- The chip's product name, as in `captures`.
  device.chip,
  -- Its cube cores, which the vendor calls AI Cores.
  device.cube_core_count,
  -- Its vector cores.
  device.vector_core_count,
  -- The rated frequency of the cores. `samples` has the actual one.
  device.rated_mhz,
  -- The group of counters that was collected, such as `PipeUtilization`.
  device.cube_metric_group AS metric_group,
  -- Its rows in `tasks`.
  coalesce(totals.task_count, 0) AS task_count,
  -- Its rows in `kernels`.
  coalesce(totals.kernel_count, 0) AS kernel_count
FROM (FROM {{ ref('sources.msprof.metadata.devices') }} UNION ALL BY NAME FROM operator_devices) AS device
LEFT JOIN {{ ref('derived.devices') }} AS ranked USING (capture_id, device_id)
LEFT JOIN totals USING (capture_id, device_id)
