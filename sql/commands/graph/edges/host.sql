-- The order of each of the host's lanes, PyTorch's queue, and the ways back from the device: to a
-- sync, and to a launch that found its queue full. A sync does not name its stream. It is taken to
-- wait for all that its lane asked for before it, and that had ended when it returned.
{% import 'commands/graph/macros/graph.sql' as graph %}
{% from 'macros/thresholds.sql' import threshold %}
{% set PROCESS = 'capture_id, stretch_number' %}
WITH
  nodes AS NOT MATERIALIZED (
    FROM {{ ref('commands.graph.host_nodes') }}
  ),

  syncs AS MATERIALIZED (
    SELECT
      {{ PROCESS }}, node_id, lane_id, device_key, start_ns, end_ns, is_copy, is_device_wide,
      hash(lane_id, stretch_number, is_device_wide) AS series_id
    FROM nodes
    JOIN {{ ref('commands.graph.calls') }} AS sync USING ({{ PROCESS }}, call_number)
    WHERE is_return
  ),

  series AS (
    SELECT DISTINCT {{ PROCESS }}, series_id, lane_id AS own_lane_id, is_device_wide FROM syncs
  ),

  askers AS (
    SELECT task_number, lane_id AS asker_lane_id, at_ns
    FROM nodes
    WHERE task_number IS NOT NULL AND NOT is_dequeued
  ),

  -- The clocks are less sure where no launch found the device idle.
  awaitable AS (
    SELECT
      series_id, task_number, lane_id,
      end_ns - skew_ns AS ended_ns,
      end_ns - greatest(lag_ns, skew_ns) - CASE
        WHEN has_lag THEN {{ threshold('idle_gaps', 'short_ns') }}
        ELSE {{ threshold('idle_gaps', 'lag_ns') }}
      END AS earliest_ns,
      coalesce(at_ns, submitted_ns, 0) AS asked_ns
    FROM {{ ref('commands.graph.tasks') }} AS task
    JOIN (SELECT leg_id, has_lag FROM {{ ref('commands.graph.legs') }}) AS leg USING (leg_id)
    JOIN series USING ({{ PROCESS }})
    LEFT JOIN askers USING (task_number)
    WHERE is_device_wide OR coalesce(asker_lane_id = own_lane_id, true)
  ),

  awaited AS (
    SELECT
      CASE WHEN called.end_ns >= returned.end_ns THEN called.node_id ELSE returned.node_id END
        AS return_id,
      max(task_number) AS task_number,
      arg_max(ended_ns, task_number) AS ended_ns
    FROM awaitable AS task
    ASOF JOIN syncs AS called ON task.series_id = called.series_id AND asked_ns <= called.start_ns
    ASOF JOIN syncs AS returned
      ON task.series_id = returned.series_id AND earliest_ns <= returned.end_ns
    GROUP BY return_id, task.lane_id
  ),

  returns AS (
    SELECT node_id, 'call' AS link, previous.node_id AS source_id, at_ns - previous.at_ns AS gap_ns
    FROM nodes
    WHERE is_return
    UNION ALL
    SELECT node_id, 'sync', {{ graph.node('end', 'task_number') }}, end_ns - ended_ns
    FROM awaited
    JOIN syncs ON return_id = node_id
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
