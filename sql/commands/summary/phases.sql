-- The steps of each phase, on the device that has the most.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  devices AS (
    SELECT phase, source, count(*) AS step_count, median(duration_ns) AS median_step_ns
    FROM {{ ref('v1.device.steps') }}
    WHERE {{ this.has_device() }}
    GROUP BY phase, source, device_key
  )

SELECT
  phase, min(source) AS source, max(step_count) AS step_count,
  median(median_step_ns) AS median_step_ns
FROM devices
GROUP BY phase
ORDER BY step_count DESC, phase
