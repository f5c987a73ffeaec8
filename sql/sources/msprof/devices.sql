-- The devices that have a folder.
-- Into: core.devices.
WITH
  readings AS (
    SELECT capture_id, device_id, min(start_ns) AS first_reading_ns
    FROM {{ ref('sources.msprof.samples.power_readings') }}
    GROUP BY ALL
  )

SELECT
  capture_id, device_id, rank, chip, cube_core_count, vector_core_count, rated_mhz,
  cube_metric_group AS metric_group, first_reading_ns, end_ns, has_overlap_without_ops
FROM {{ ref('sources.msprof.metadata.devices') }} AS device
LEFT JOIN readings USING (capture_id, device_id)
