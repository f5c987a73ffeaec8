-- A step ends on a device when its last task does on every stream, and not before the previous.
{% import 'commands/graph/macros/graph.sql' as graph %}
{% from 'macros/thresholds.sql' import threshold %}
WITH
  steps AS MATERIALIZED (
    SELECT
      *,
      lag(struct_pack(node_id, end_ns)) OVER (PARTITION BY leg_id ORDER BY step_number) AS previous
    FROM {{ ref('commands.graph.step_ends') }}
  ),

  last_tasks AS (
    SELECT
      leg_id, step_number, max(task_number) AS task_number,
      arg_max(task.end_ns, task_number) AS ended_ns
    FROM {{ ref('commands.graph.tasks') }} AS task
    JOIN steps USING (leg_id, step_number)
    WHERE kind <> 'wait' OR task.end_ns <= steps.end_ns
    GROUP BY leg_id, step_number, lane_id
  ),

  ends AS (
    SELECT node_id, device_key, {{ graph.node('end', 'task_number') }} AS source_id,
      end_ns - ended_ns AS gap_ns
    FROM last_tasks
    JOIN steps USING (leg_id, step_number)
    UNION ALL
    SELECT node_id, device_key, previous.node_id, end_ns - previous.end_ns
    FROM steps
    WHERE previous IS NOT NULL
  )

SELECT
  node_id AS target_id, device_key, 'step' AS link, source_id, gap_ns, 'dispatch' AS cause,
  'unexplained' AS long_cause, {{ threshold('replay', 'latency_ns') }} AS long_ns
FROM ends
