-- What the quickest launches take, as a line over time: the way to an idle device, plus how far the
-- clocks differ. Real ones drift by 25 µs a second. The line is the edge of the launches' lower
-- convex hull that spans their middle. A queue that never empties says nothing, and gives no row.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Storage: stored.
-- Needs: core.tasks.
{% from 'macros/thresholds.sql' import threshold %}
{% set PERIODS = 100 %}
{% set most_ns = threshold('idle_gaps', 'lag_ns') %}
{% set most_drift = threshold('idle_gaps', 'drift_ratio') %}
WITH
  launched AS NOT MATERIALIZED (
    SELECT capture_id, device_id, task.start_ns - host.start_ns AS offset_ns, queued_ns
    FROM {{ ref('core.tasks') }} AS task
    JOIN {{ ref('core.processes') }} AS host USING (capture_id)
    SEMI JOIN (
      FROM {{ ref('core.task_kinds') }} WHERE is_kernel OR starts_replay
    ) AS kind USING (capture_id, task_kind_id)
    -- 0 stands for a task that began within its call, where only the call's times are known.
    WHERE queued_ns <> 0 AND NOT is_replay
  ),

  extents AS MATERIALIZED (
    SELECT
      capture_id, device_id,
      min(offset_ns) AS first_ns,
      (max(offset_ns) - first_ns) // {{ PERIODS }} + 1 AS period_ns,
      (max(offset_ns) + first_ns) / 2 AS middle_ns
    FROM launched
    GROUP BY capture_id, device_id
  ),

  quickest AS MATERIALIZED (
    SELECT
      capture_id, device_id,
      arg_min(offset_ns, (queued_ns, offset_ns))::DOUBLE AS offset_ns,
      min(queued_ns)::DOUBLE AS queued_ns
    FROM launched
    JOIN extents USING (capture_id, device_id)
    GROUP BY capture_id, device_id, (launched.offset_ns - first_ns) // period_ns
  ),

  -- The clocks were read together when the capture began.
  points AS (
    FROM quickest
    UNION ALL
    SELECT capture_id, device_id, 0, {{ most_ns }} FROM extents
  ),

  chords AS (
    SELECT
      capture_id, device_id,
      (late.queued_ns - early.queued_ns) / (late.offset_ns - early.offset_ns) AS slope,
      early.queued_ns + slope * (middle_ns - early.offset_ns) AS middle_lag_ns
    FROM points AS early
    JOIN quickest AS late USING (capture_id, device_id)
    JOIN extents USING (capture_id, device_id)
    WHERE early.offset_ns < middle_ns AND late.offset_ns >= middle_ns
  ),

  drifts AS (
    SELECT
      capture_id, device_id,
      greatest(least(arg_min(slope, (middle_lag_ns, slope)), {{ most_drift }}), -{{ most_drift }})
        AS drift_ratio
    FROM chords
    GROUP BY capture_id, device_id
  )

SELECT
  capture_id, device_id,
  -- When the capture began.
  host.start_ns AS origin_ns,
  -- The line's value then.
  floor(min(queued_ns - drift_ratio * offset_ns))::BIGINT AS first_lag_ns,
  -- How much it grows in a nanosecond.
  drift_ratio
FROM quickest
JOIN drifts USING (capture_id, device_id)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
GROUP BY capture_id, device_id, host.start_ns, drift_ratio
HAVING first_lag_ns <= {{ most_ns }}
