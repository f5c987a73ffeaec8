-- The gaps, cut where a step begins, each with its row of data/causes.csv.
-- Grain: one row per gap and step that it lies in.
-- Key: capture_id, device_id, start_ns.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  gaps AS NOT MATERIALIZED (
    SELECT
      capture_id, device_id, start_ns, end_ns, step_index, last_stretch_ns,
      CASE
        WHEN cause = 'unknown' THEN 'unexplained'
        WHEN is_stall THEN 'host_stall'
        ELSE cause
      END AS cause
    FROM {{ ref('derived.timeline.idle_gaps') }}
  ),

  -- Only the last stretch of a gap knows the work that ends it.
  earlier_stretches AS (
    SELECT capture_id, device_id, step_index, start_ns, duration_ns
    FROM {{ ref('derived.timeline.activity') }}
    WHERE is_in_window AND gap_ns IS NULL
      AND NOT (is_computing OR is_running_unnamed OR is_communicating OR is_copying)
  )

SELECT
  capture_id, device_id, step_index, end_ns - last_stretch_ns AS start_ns,
  last_stretch_ns AS duration_ns, cause
FROM gaps
UNION ALL
SELECT
  stretch.*, CASE WHEN stretch.start_ns < gap.end_ns THEN gap.cause ELSE 'unexplained' END
FROM earlier_stretches AS stretch
ASOF LEFT JOIN (FROM gaps WHERE last_stretch_ns < end_ns - start_ns) AS gap
  ON stretch.capture_id = gap.capture_id
  AND stretch.device_id = gap.device_id
  AND stretch.start_ns >= gap.start_ns
