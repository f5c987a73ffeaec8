-- Each time that a graph ran, from its first work, which it names, to its last.
-- Grain: one row per run of a model on a device.
-- Key: none.
{% import 'macros/rows.sql' as rows %}
WITH
  spans AS (
    SELECT
      capture_id,
      work.device_id,
      min(work.start_ns) AS start_ns,
      max(work.end_ns) AS end_ns,
      {% for column in 'task_index', 'task_kind_id', 'step_index' %}
      arg_min_null(work.{{ column }}, (work.start_ns::HUGEINT << 48) + task_index) AS {{ column }},
      {% endfor %}
    FROM (FROM {{ ref('derived.timeline.work') }} WHERE is_replay) AS work
    JOIN {{ ref('sources.msprof.graphs.replayed_tasks') }} AS task USING (capture_id, task_index)
    GROUP BY capture_id, work.device_id, greatest(task.graph_id, -1), task.run_number
  ),

  graph_launches AS (
    SELECT capture_id, device_id, start_ns, max(start_ns - queued_ns) AS submitted_ns
    FROM {{ ref('sources.msprof.matching.tasks') }} AS task
    JOIN (FROM {{ ref('sources.msprof.matching.task_kinds') }} WHERE runtime_type = 'MODEL_EXECUTE') AS kind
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
