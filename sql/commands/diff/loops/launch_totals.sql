-- The summed time of the launches in one iteration of an operator capture.
-- Grain: one row per side.
{% import 'commands/macros/rounding.sql' as rounding %}
WITH
  devices AS (
    SELECT side, avg(op_ns) AS mean_ns, stddev_samp(op_ns) / sqrt(count(op_ns)) AS error_ns
    FROM {{ ref('commands.diff.loops.iterations') }}
    WHERE is_counted
    GROUP BY side, device_key
  ),

  launches AS (
    SELECT side, sum(weight) AS launch_count
    FROM {{ ref('commands.diff.loops.counted_calls') }}
    GROUP BY side
  )

SELECT
  side,
  'compute_time' AS name,
  avg(devices.mean_ns) AS mean_ns,
  avg(devices.error_ns) AS error_ns,
  {{ rounding.DURATION_NS }} * launch_count + {{ rounding.LAUNCH_RATIO }} * avg(devices.mean_ns)
    AS rounding_ns
FROM devices
JOIN launches USING (side)
GROUP BY side, launch_count
