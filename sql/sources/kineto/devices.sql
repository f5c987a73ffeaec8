-- The GPUs that ran a task or held a tensor.
-- Into: core.devices.
WITH
  used AS (
    SELECT DISTINCT capture_id, device_id FROM {{ ref('core.tasks') }}
    UNION
    SELECT DISTINCT capture_id, device_id FROM {{ ref('sources.kineto.memory_events') }}
  ),

  chips AS (
    SELECT capture_id, device_id, min(chip) AS chip
    FROM {{ ref('raw.kineto_devices') }}
    GROUP BY ALL
  )

SELECT capture_id, device_id, rank, chips.chip, end_ns
FROM used
JOIN {{ ref('core.processes') }} AS process USING (capture_id)
LEFT JOIN chips USING (capture_id, device_id)
