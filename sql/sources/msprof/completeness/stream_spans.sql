-- How each stream met the beginning and the end of collection. The collector waits for no device:
-- at the beginning a stream can hold tasks that were launched earlier, and at the end tasks that
-- have yet to run. The runtime marks both moments with a task of its own, except on a 950.
-- Grain: one row per stream that logged anything during collection.
-- Key: capture_id, device_id, stream_id.
-- Storage: temporary.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/edges.sql' as edges %}
{% set STREAM = 'capture_id, device_id, stream_id' %}
WITH
  executed AS (
    SELECT
      {{ STREAM }},
      min(start_ns) AS first_start_ns,
      max(start_ns) FILTER (context_id = {{ codes.NONE }}) AS last_start_ns,
      max(end_ns) AS last_end_ns,
      min(start_ns) FILTER (track_index IS NOT NULL AND NOT is_replay) AS first_launched_ns,
      min(task_id) FILTER (track_index IS NOT NULL AND NOT is_replay) AS least_task_id,
      min(submitted_ns) FILTER (NOT is_replay) AS first_submitted_ns,
      max(submitted_ns) FILTER (NOT is_replay) AS last_submitted_ns,
      min(start_ns) FILTER (runtime_type = 'MODEL_EXECUTE') AS execute_ns,
      bool_or(runtime_type = 'PROFILING_ENABLE') AS has_enable,
      max(start_ns) FILTER (runtime_type = 'PROFILING_DISABLE') AS disabled_ns,
      max(submitted_ns) FILTER (runtime_type = 'PROFILING_DISABLE') AS disabling_ns
    FROM {{ ref('sources.msprof.matching.matches') }} AS task
    LEFT JOIN (
      SELECT capture_id, submission_kind_id, runtime_type
      FROM {{ ref('sources.msprof.host.submitted_ops') }}
    )
      USING (capture_id, submission_kind_id)
    GROUP BY ALL
  ),

  loose AS (
    SELECT
      {{ STREAM }},
      min(at_ns) AS first_loose_ns,
      max(at_ns) AS last_loose_ns,
      min(at_ns) FILTER (is_end) AS loose_end_ns,
      max(at_ns) FILTER (NOT is_end) AS loose_start_ns
    FROM {{ ref('sources.msprof.completeness.unpaired_edges') }}
    WHERE NOT is_before_collection
    GROUP BY ALL
  ),

  -- Where no task marks the beginning, calls before the first launch show that launches are lost.
  early_calls AS (
    SELECT DISTINCT capture_id, true AS has_early_calls
    FROM {{ ref('sources.msprof.completeness.launch_calls') }} AS launch_call
    JOIN (SELECT capture_id, min(tick) AS first_tick FROM {{ ref('raw.task_track') }} GROUP BY ALL)
      USING (capture_id)
    WHERE begin_tick > 0 AND end_tick BETWEEN begin_tick AND first_tick - 1
  ),

  streams AS (
    SELECT
      {{ STREAM }},
      executed.* EXCLUDE ({{ STREAM }}),
      loose_end_ns < coalesce(first_start_ns, {{ 2 ** 62 }}) AS begins_inside_task,
      loose_start_ns >= coalesce(last_start_ns, 0) AS ends_inside_task,
      least(first_start_ns, first_loose_ns) AS first_ns,
      greatest(last_end_ns, last_loose_ns) AS last_ns,
      is_stopped_from_outside,
      has_early_calls
    FROM executed
    FULL JOIN loose USING ({{ STREAM }})
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    LEFT JOIN early_calls USING (capture_id)
  )

SELECT
  {{ STREAM }},
  first_start_ns,
  last_start_ns,
  -- The first of its tasks that has a launch of its own: its start, and its submission.
  first_launched_ns,
  first_submitted_ns,
  -- The submission of the last such task.
  last_submitted_ns,
  -- The lowest id of such a task on the device.
  min(least_task_id) OVER same_device AS least_task_id,
  -- When the device first began to execute a graph.
  min(execute_ns) OVER same_device AS first_execute_ns,
  -- When collection stopped, on the device and on the host. NULL if the log ends before that.
  coalesce(
    max(disabled_ns) OVER same_device,
    CASE WHEN is_stopped_from_outside THEN max(last_ns) OVER same_device END
  ) AS stop_ns,
  coalesce(max(disabling_ns) OVER same_device, stop_ns) AS host_stop_ns,
  -- Whether it was at work when collection began.
  coalesce(
    (begins_inside_task OR first_ns <= min(first_ns) OVER same_device + {{ edges.MARGIN_NS }})
      AND (bool_or(has_enable) OVER same_device OR has_early_calls IS NULL),
    false
  ) AS is_busy_at_start,
  -- Whether it was at work when collection stopped.
  stop_ns IS NOT NULL AND coalesce(
    ends_inside_task OR last_ns >= stop_ns - {{ edges.MARGIN_NS }}, false
  ) AS is_busy_at_stop
FROM streams
WINDOW same_device AS (PARTITION BY capture_id, device_id)
