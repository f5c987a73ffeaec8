-- The processes that a trace can have. The vendor packs the program's id, the sort index and the
-- device into one number, with 31 for the host and for an unknown device. Devices from 31 up take
-- the next program ids.
-- Grain: one row per process of the host or of a device.
-- Key: capture_id, process, device_id.
-- Storage: stored.
-- Needs: core.processes.
{% import 'macros/devices.sql' as devices %}
{% set HOST = 31 %}
WITH
  owners AS (
    SELECT capture_id, device_id, true AS is_on_device FROM {{ ref('core.devices') }}
    UNION ALL
    SELECT capture_id, NULL, false FROM {{ ref('core.processes') }}
  ),

  first_devices AS (
    SELECT capture_id, min(nullif(device_id, {{ devices.NONE }})) AS device_id
    FROM {{ ref('core.devices') }}
    GROUP BY ALL
  ),

  hosts AS (
    SELECT
      capture_id, pid, process_name,
      bool_or(capability = 'gpu') IS TRUE AS is_gpu,
      coalesce(host.framework_pid, max(CASE capability WHEN 'framework' THEN 0 END))
        AS framework_pid
    FROM {{ ref('core.processes') }} AS host
    LEFT JOIN {{ ref('core.capabilities') }} AS known USING (capture_id)
    GROUP BY capture_id, pid, process_name, host.framework_pid
  )

SELECT
  capture_id,
  process,
  device_id,
  (coalesce(host.pid, 0)::BIGINT + coalesce(device_id // {{ HOST }}, 0)) * 1024 + sort_index * 32
    + coalesce(nullif(device_id, {{ devices.NONE }}) % {{ HOST }}, {{ HOST }}) AS pid,
  -- Markers go under the name of the program.
  coalesce(
    CASE WHEN process = 'Markers' THEN host.process_name WHEN is_gpu THEN name_on_gpu END, process
  ) AS process_name,
  CASE
    WHEN device_id IS NULL THEN 'CPU'
    WHEN is_gpu THEN concat('cuda', ':' || nullif(device_id, {{ devices.NONE }}))
    ELSE concat('NPU', ' ' || nullif(device_id, {{ devices.NONE }}))
  END AS label,
  sort_index,
  false AS is_framework
FROM owners
JOIN {{ ref('data.trace_processes') }} AS known USING (is_on_device)
JOIN hosts AS host USING (capture_id)
UNION ALL
SELECT
  capture_id,
  unnest(['Python', 'Python GC']),
  NULL,
  unnest([
    framework_pid, framework_pid::BIGINT * 1024 + 32 + coalesce(device_id % 32, {{ HOST }})
  ]),
  unnest(['Python', 'Python GC']),
  'CPU',
  unnest([0, 1]),
  true
FROM hosts
LEFT JOIN first_devices USING (capture_id)
WHERE framework_pid IS NOT NULL
