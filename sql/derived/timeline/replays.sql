-- Each time that a graph ran, from its first work, which it names, to its last.
-- Grain: one row per run of a model on a device.
-- Key: none.
{% import 'macros/rows.sql' as rows %}
WITH
  spans AS (
    SELECT
      capture_id,
      device_id,
      max(end_ns) AS end_ns,
      unnest(min(struct_pack(start_ns, task_index, task_kind_id, step_index)))
    FROM {{ ref('derived.timeline.work') }}
    WHERE replay_number IS NOT NULL
    GROUP BY capture_id, device_id, model_id, replay_number
  ),

  graph_launches AS (
    SELECT capture_id, device_id, start_ns, max(start_ns - queued_ns) AS submitted_ns
    FROM {{ ref('core.tasks') }} AS task
    JOIN (FROM {{ ref('core.task_kinds') }} WHERE starts_replay) AS kind
      USING (capture_id, task_kind_id)
    WHERE NOT is_replay
    GROUP BY ALL
  )

SELECT
  span.*,
  -- Since the host submitted the last task before it that executes a graph.
  span.start_ns - launch.submitted_ns AS queued_ns
FROM spans AS span
ASOF LEFT JOIN graph_launches AS launch
  ON {{ rows.same('span', 'launch', ['capture_id', 'device_id']) }}
  AND span.start_ns >= launch.start_ns
