-- The order of each of the host's lanes, PyTorch's queue, and the ways back from the device: to a
-- sync, and to a launch that found its queue full. A sync does not name its stream. It is taken to
-- wait for all that was submitted before it and had ended when it returned.
{% import 'commands/graph/macros/graph.sql' as graph %}
{% from 'macros/thresholds.sql' import threshold %}
{% set PROCESS = 'capture_id, stretch_number' %}
WITH
  nodes AS NOT MATERIALIZED (
    FROM {{ ref('commands.graph.host_nodes') }}
  ),

  syncs AS MATERIALIZED (
    SELECT {{ PROCESS }}, call_number, node_id, lane_id, device_key, start_ns, end_ns, is_copy
    FROM nodes
    JOIN {{ ref('commands.graph.calls') }} AS sync USING ({{ PROCESS }}, call_number)
    WHERE is_return
  ),

  -- The clocks are less sure where no launch found the device idle.
  awaitable AS (
    SELECT
      {{ PROCESS }}, task_number, task.lane_id AS stream_lane_id, waiting.lane_id,
      end_ns - skew_ns AS ended_ns,
      end_ns - greatest(lag_ns, skew_ns) - CASE
        WHEN has_lag THEN {{ threshold('idle_gaps', 'short_ns') }}
        ELSE {{ threshold('idle_gaps', 'lag_ns') }}
      END AS earliest_ns,
      least(coalesce(submitted_ns, 0), own.start_ns) AS asked_ns
    FROM {{ ref('commands.graph.tasks') }} AS task
    JOIN (SELECT leg_id, has_lag FROM {{ ref('commands.graph.legs') }}) AS leg USING (leg_id)
    JOIN (SELECT DISTINCT {{ PROCESS }}, lane_id FROM syncs) AS waiting USING ({{ PROCESS }})
    LEFT JOIN (
      SELECT {{ PROCESS }}, call_index, start_ns FROM {{ ref('commands.graph.calls') }} WHERE is_sync
    ) AS own USING ({{ PROCESS }}, call_index)
  ),

  awaited AS (
    SELECT
      CASE WHEN called.end_ns >= returned.end_ns THEN called.node_id ELSE returned.node_id END
        AS node_id,
      max(task_number) AS task_number,
      arg_max(ended_ns, task_number) AS ended_ns
    FROM awaitable AS task
    ASOF JOIN syncs AS called
      ON task.lane_id = called.lane_id AND task.stretch_number = called.stretch_number
      AND asked_ns <= called.start_ns
    ASOF JOIN syncs AS returned
      ON task.lane_id = returned.lane_id AND task.stretch_number = returned.stretch_number
      AND earliest_ns <= returned.end_ns
    GROUP BY 1, stream_lane_id
  ),

  returns AS (
    SELECT node_id, 'call' AS link, previous.node_id AS source_id, at_ns - previous.at_ns AS gap_ns
    FROM nodes
    WHERE is_return
    UNION ALL
    SELECT node_id, 'sync', {{ graph.node('end', 'task_number') }}, end_ns - ended_ns
    FROM awaited
    JOIN syncs USING (node_id)
  )

SELECT
  node_id AS target_id, device_key, link, source_id, gap_ns, 'sync' AS cause,
  CASE WHEN NOT is_copy THEN 'unexplained' END AS long_cause,
  {{ threshold('replay', 'sync_ns') }} AS long_ns
FROM returns
JOIN syncs USING (node_id)
UNION ALL BY NAME
SELECT
  node_id AS target_id, device_key, 'thread' AS link, earlier.node_id AS source_id,
  at_ns - work_ns - earlier.at_ns AS gap_ns, 'launch' AS cause
FROM (SELECT *, unnest([previous, needed]) AS earlier FROM nodes WHERE NOT is_return)
WHERE earlier IS NOT NULL
{% if facts.has_backlog %}
UNION ALL BY NAME
SELECT
  node_id AS target_id, nodes.device_key, 'room' AS link,
  {{ graph.node('end', '(task.task_number - 1)') }} AS source_id,
  least(at_ns + skew_ns - previous_end_ns, 0) AS gap_ns, 'launch' AS cause
FROM nodes
JOIN {{ ref('commands.graph.full_queues') }} AS queue USING (node_id)
JOIN {{ ref('commands.graph.tasks') }} AS task
  ON queue.lane_id = task.lane_id AND queue.task_index = task.task_index
WHERE previous_end_ns IS NOT NULL
{% endif %}
