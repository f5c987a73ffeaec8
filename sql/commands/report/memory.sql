-- The memory of the device that used the most. Each slice of time keeps its peak and its last
-- reading, so that no spike is lost or drawn too long.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  readings AS (
    SELECT
      capture_id, device_key, device_id, offset_ns, value,
      series || coalesce(' (' || component || ')', '') AS series
    FROM {{ ref('v1.device.samples') }} AS sample
    WHERE {{ this.has_device() }} AND ends_with(sample.series, '_memory')
      AND sample.series <> 'component_memory'
  ),

  fullest AS (
    SELECT
      *,
      offset_ns // ((max(offset_ns) OVER () - min(offset_ns) OVER ()) // {{ slices }} + 1) AS slice
    FROM readings
    WHERE device_key = (SELECT device_key FROM readings ORDER BY value DESC, device_key LIMIT 1)
  ),

  kept AS (
    FROM fullest
    WINDOW same_slice AS (PARTITION BY series, slice)
    QUALIFY row_number() OVER (same_slice ORDER BY value DESC, offset_ns) = 1
      OR offset_ns = max(offset_ns) OVER same_slice
  )

SELECT
  {{ this.worker('workers', 'device_id') }} AS device,
  series,
  list(offset_ns ORDER BY offset_ns) AS offset_ns,
  list(value ORDER BY offset_ns) AS bytes
FROM kept
LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_key)
GROUP BY worker, device_id, series
HAVING max(value) > 0
ORDER BY max(value) DESC, series
