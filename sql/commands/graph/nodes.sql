-- The nodes. Each ends when its work is done, which begins once all its edges are.
-- Storage: temporary.
{% import 'commands/graph/macros/graph.sql' as graph %}
{% from 'macros/thresholds.sql' import threshold %}
WITH
  tasks AS NOT MATERIALIZED (
    FROM {{ ref('commands.graph.tasks') }} AS task
    LEFT JOIN {{ ref('commands.graph.collectives') }} AS op USING (task_number)
  ),

  nodes AS (
    SELECT
      {{ graph.node('end', 'task_number') }} AS node_id, device_key, step_number, task_index,
      stream_id, op, role, end_ns, end_ns - released_ns - coalesce(wait_ns, 0) AS work_ns,
      CASE
        WHEN kind = 'transfer' OR NOT has_computing
          THEN CASE WHEN is_split THEN 'transfer' ELSE 'unsplit_communication' END
        WHEN kind IN ('kernel', 'copy') THEN kind
        ELSE 'dispatch'
      END AS cause
    FROM tasks
    UNION ALL BY NAME
    SELECT
      {{ graph.node('arrival', 'task_number') }} AS node_id, device_key, step_number, task_index,
      stream_id, start_ns AS end_ns
    FROM tasks
    WHERE wait_ns IS NOT NULL
    {% if facts.has_collectives %}
    UNION ALL BY NAME
    SELECT DISTINCT {{ graph.node('meeting', 'unnest(meetings).meeting_number') }} AS node_id
    FROM tasks
    {% endif %}
    UNION ALL BY NAME
    SELECT
      node_id, point.device_key, point.step_number, task_index, point.thread_id, point.lane_id,
      at_ns AS end_ns, work_ns, 'host' AS cause,
      work_ns >= {{ threshold('host_stall', 'stall_ns') }} AS is_stall,
      coalesce(task.op, sync.name) AS op
    FROM {{ ref('commands.graph.host_nodes') }} AS point
    LEFT JOIN {{ ref('commands.graph.tasks') }} AS task USING (task_number)
    LEFT JOIN {{ ref('commands.graph.calls') }} AS sync USING (call_number)
    UNION ALL BY NAME
    SELECT node_id, device_key, step_number, end_ns FROM {{ ref('commands.graph.step_ends') }}
  ),

  modules AS (
    SELECT device_key, task_index, module
    FROM {{ ref('derived.framework.task_modules') }} AS link
    JOIN {{ ref('commands.graph.tasks') }} AS task USING (capture_id, task_index)
    WHERE {{ 'true' if with_modules else 'false' }}
  )

SELECT
  nodes.*,
  module,
  -- Stands for all that a change can pick the work by.
  hash(device_key, cause, CASE WHEN cause <> 'host' THEN op END, role, module, is_stall) AS work_id
FROM nodes
LEFT JOIN modules USING (device_key, task_index)
