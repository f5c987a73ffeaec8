-- The gaps between a device's work, and why the next work did not begin sooner.
-- Grain: one row per gap.
-- Key: capture_id, device_id, start_ns.
{% import 'macros/idle.sql' as idle %}
{% from 'macros/thresholds.sql' import threshold %}
{% set short_ns = threshold('idle_gaps', 'short_ns') %}
WITH
  gaps AS (
    SELECT
      activity.*,
      coalesce({{ idle.lag_ns('lags', 'start_ns + duration_ns') }}, 0) AS lag_ns,
      next_queued_ns - lag_ns AS ready_ns
    FROM {{ ref('derived.timeline.activity') }} AS activity
    LEFT JOIN {{ ref('derived.timeline.clock_lags') }} AS lags USING (capture_id, device_id)
    WHERE gap_ns IS NOT NULL
  )

SELECT
  capture_id, device_id,
  gaps.start_ns + gaps.duration_ns - gap_ns AS start_ns,
  gaps.start_ns + gaps.duration_ns AS end_ns,
  gap_ns AS duration_ns,
  previous_index,
  previous_task_kind_id,
  next_index,
  next_task_kind_id,
  next_step_index,
  -- The part of it after the last step or graph began or ended, and that part's step.
  gaps.duration_ns AS last_stretch_ns,
  step_index,
  -- What to add to a time of the host before comparing it with the gap's.
  lag_ns,
  CASE
    WHEN is_in_replay THEN 'graph_replay'
    WHEN ready_ns IS NULL THEN 'unknown'
    WHEN ready_ns < gap_ns AND ready_ns < greatest(gap_ns // 2, {{ short_ns }}) THEN 'late_launch'
    WHEN gap_ns < {{ short_ns }} THEN 'dispatch'
    ELSE 'device_wait'
  END AS cause,
  cause = 'late_launch' AND gap_ns >= {{ threshold('host_stall', 'stall_ns') }} AS is_stall
FROM gaps
