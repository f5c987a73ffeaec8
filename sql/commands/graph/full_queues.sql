-- The launches that found their queue full, each with the task whose start made room. Without this,
-- the time in which the host is held back would pass for its work.
-- Storage: temporary.
{% import 'commands/graph/macros/graph.sql' as graph %}
{% from 'macros/thresholds.sql' import threshold %}
WITH
  launches AS MATERIALIZED (
    SELECT
      lane_id, capture_id, device_key, stream_id, start_ns,
      unnest([
        {{ graph.node('request', 'task_number') }}, {{ graph.node('submission', 'task_number') }}
      ]) AS node_id,
      unnest([requested_ns, submitted_ns]) + skew_ns AS at_ns,
      unnest([true, false]) AS is_request
    FROM {{ ref('commands.graph.tasks') }}
    WHERE is_launched AND NOT is_collective
    -- No queue fills in less time than its tasks take to start.
    QUALIFY max(start_ns - coalesce(requested_ns, submitted_ns)) OVER (PARTITION BY lane_id)
      >= {{ threshold('replay', 'full_count') }} * 1000
  ),

  spans AS MATERIALIZED (
    SELECT
      lane_id, capture_id, device_key - capture_id AS device_id, stream_id AS own_stream_id,
      min(at_ns) AS from_ns, max(start_ns) AS until_ns
    FROM launches
    GROUP BY ALL
  ),

  -- The tasks ahead in the queue can be of earlier steps.
  nearby AS (
    {{ graph.tasks_within('spans') }} AND stream_id = own_stream_id
  ),

  starts AS MATERIALIZED (
    SELECT
      lane_id, start_ns, arg_max(task_index, duration_ns) AS task_index,
      row_number() OVER (PARTITION BY lane_id ORDER BY start_ns) AS place
    FROM nearby
    SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE role <> 'helper') AS kind
      USING (capture_id, task_kind_id)
    GROUP BY lane_id, start_ns
  ),

  depths AS (
    SELECT
      node_id, launch.lane_id, running.task_index, is_request,
      own.place - running.place AS depth
    FROM launches AS launch
    JOIN starts AS own USING (lane_id, start_ns)
    ASOF JOIN starts AS running
      ON launch.lane_id = running.lane_id AND launch.at_ns >= running.start_ns
  )

SELECT node_id, lane_id, task_index
FROM depths
WHERE depth >= {{ threshold('replay', 'full_count') }}
QUALIFY depth >= {{ threshold('replay', 'full_ratio') }}
  * max(depth) OVER (PARTITION BY lane_id, is_request)
