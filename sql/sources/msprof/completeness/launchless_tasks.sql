-- Which tasks should have a launch. These need none: one that was queued before collection began or
-- after it stopped; one of a graph that was built before; a placeholder; and one that the device
-- made itself, as the AI CPU does for a collective, on a stream that the host does not use.
-- Grain: one row per device that ran a task that should have a launch, and has none.
-- Key: capture_id, device_id.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/edges.sql' as edges %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
WITH
  launchless AS (
    SELECT task.*, kind.is_kernel, kind.device_type
    FROM (FROM {{ ref('sources.msprof.matching.matches') }} WHERE track_index IS NULL) AS task
    JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS kind
      ON {{ rows.same_facts('task', 'kind', facts.EXECUTION) }}
  ),

  judged AS (
    SELECT
      capture_id,
      device_id,
      CASE
        WHEN is_ambiguous THEN true
        WHEN device_type = 'PLACE_HOLDER_SQE' OR type_code = {{ codes.OTHER_TASK }} THEN false
        -- With no launch on the whole device, the host's records are what is missing.
        WHEN launches.found_count IS NULL THEN true
        WHEN is_rerun OR start_ns >= stop_ns - {{ edges.MARGIN_NS }} THEN false
        -- A 950 logs no stream, but numbers its tasks in the order of their launches.
        WHEN stream_id = {{ codes.UNKNOWN_STREAM }} AND task_id > least_task_id THEN is_kernel
        WHEN first_launched_ns IS NOT NULL THEN start_ns > first_launched_ns OR NOT is_busy_at_start
        -- A stream with no launch: a graph's, the device's own, or one that only drained.
        ELSE is_kernel AND NOT is_busy_at_start AND coalesce(start_ns < first_execute_ns, true)
      END AS is_due
    FROM launchless
    JOIN {{ ref('sources.msprof.completeness.stream_spans') }} AS stream
      USING (capture_id, device_id, stream_id)
    LEFT JOIN {{ ref('sources.msprof.completeness.launch_outcomes') }} AS launches
      USING (capture_id, device_id)
  )

SELECT
  capture_id,
  device_id,
  -- Tasks and sub-tasks that should have a launch, and have none.
  count(*) AS lost_count
FROM judged
WHERE is_due
GROUP BY ALL
