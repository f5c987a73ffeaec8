-- The devices that the launches name.
-- Into: core.devices.
-- Needs: raw.op_report_launches.
SELECT
  capture_id,
  device_id,
  min(chip) AS chip,
  min(cores) AS cube_core_count,
  min(cores * vectors_per_cube) AS vector_core_count,
  min(rated_mhz) AS rated_mhz
FROM {{ ref('sources.op_reports.launch_settings') }}
WHERE device_id IS NOT NULL
GROUP BY ALL
