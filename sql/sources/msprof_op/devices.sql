-- The devices that the launches name.
-- Into: core.devices.
SELECT
  capture_id,
  device_id,
  min(chip) AS chip,
  min(cores) AS cube_core_count,
  min(cores * vectors_per_cube) FILTER (family <> '310P') AS vector_core_count,
  min(rated_mhz) AS rated_mhz
FROM {{ ref('sources.msprof_op.launches.launch_settings') }}
WHERE device_id IS NOT NULL
GROUP BY ALL
