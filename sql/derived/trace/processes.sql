-- The processes that a trace can have. The vendor packs the program's id, the sort index and the
-- device into one number, with 31 for the host. Devices from 31 up take the next program ids.
-- Grain: one row per process of the host or of a device.
-- Key: capture_id, process, device_id.
-- Storage: stored.
-- Needs: core.processes.
{% set HOST = 31 %}
WITH
  owners AS (
    SELECT capture_id, device_id, true AS is_on_device FROM {{ ref('core.devices') }}
    UNION ALL
    SELECT capture_id, NULL, false FROM {{ ref('core.processes') }}
  ),

  first_devices AS (
    SELECT capture_id, min(device_id) AS device_id FROM {{ ref('core.devices') }} GROUP BY ALL
  )

SELECT
  capture_id,
  process,
  device_id,
  (coalesce(host.pid, 0)::BIGINT + coalesce(device_id // {{ HOST }}, 0)) * 1024 + sort_index * 32
    + coalesce(device_id % {{ HOST }}, {{ HOST }}) AS pid,
  -- Markers go under the name of the program.
  CASE process WHEN 'Markers' THEN coalesce(host.process_name, process) ELSE process END
    AS process_name,
  sort_index,
  false AS is_framework
FROM owners
JOIN {{ ref('data.trace_processes') }} AS known USING (is_on_device)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
UNION ALL
SELECT
  capture_id,
  unnest(['Python', 'Python GC']),
  NULL,
  unnest([
    framework_pid, framework_pid::BIGINT * 1024 + 32 + coalesce(device_id % 32, {{ HOST }})
  ]),
  unnest(['Python', 'Python GC']),
  unnest([0, 1]),
  true
FROM {{ ref('core.processes') }} AS host
LEFT JOIN first_devices USING (capture_id)
WHERE framework_pid IS NOT NULL
