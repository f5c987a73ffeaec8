-- The host's side: where it asks for a task, submits it, and enters and leaves a sync. The threads
-- of a program mostly take turns, as the main thread and autograd's do, so they share a lane. The
-- thread that empties PyTorch's queue has its own, and so has one that launches during another's
-- syncs. The time before a node is work, from when all that it needs was there.
-- Storage: temporary.
{% import 'commands/graph/macros/graph.sql' as graph %}
{% from 'macros/thresholds.sql' import threshold %}
{% set PROCESS = 'capture_id, stretch_number' %}
WITH
  syncs AS NOT MATERIALIZED (
    FROM {{ ref('commands.graph.calls') }} WHERE is_sync
  ),

  launches AS MATERIALIZED (
    SELECT
      task.* EXCLUDE (submitted_ns),
      -- A call that waits for its own copy has submitted it first.
      least(submitted_ns, sync.start_ns) AS submitted_ns,
      CASE WHEN requested_ns IS NULL THEN task.thread_id ELSE request_thread_id END AS asker_id,
      least(requested_ns, submitted_ns, sync.start_ns) AS asked_ns
    FROM {{ ref('commands.graph.tasks') }} AS task
    LEFT JOIN syncs AS sync USING ({{ PROCESS }}, call_index)
    WHERE is_launched
  ),

  threads AS MATERIALIZED (
    SELECT capture_id, asker_id AS thread_id, count(*) AS launch_count FROM launches GROUP BY ALL
  ),

  crossings AS (
    SELECT
      launch.capture_id, asker_id, sync.thread_id AS syncer_id, count(*) AS crossing_count
    FROM (
      FROM launches
      SEMI JOIN (SELECT capture_id FROM threads GROUP BY ALL HAVING count(*) > 1) AS several
        USING (capture_id)
    ) AS launch
    ASOF JOIN syncs AS sync ON launch.capture_id = sync.capture_id AND asked_ns > sync.start_ns
    WHERE asked_ns < sync.end_ns AND asker_id <> sync.thread_id
    GROUP BY ALL
  ),

  -- Of two such threads, the one with fewer launches leaves the shared lane.
  side_threads AS (
    SELECT DISTINCT
      crossing.capture_id,
      least((asker.launch_count, asker_id), (syncer.launch_count, syncer_id))[2] AS own_thread_id
    FROM crossings AS crossing
    JOIN threads AS asker ON crossing.capture_id = asker.capture_id AND asker_id = asker.thread_id
    JOIN threads AS syncer
      ON crossing.capture_id = syncer.capture_id AND syncer_id = syncer.thread_id
    WHERE crossing_count >= asker.launch_count * {{ threshold('replay', 'beside_ratio') }}
  ),

  points AS (
    SELECT
      {{ PROCESS }}, device_key, step_number, task_number, asker_id AS thread_id, asked_ns AS at_ns,
      CASE
        WHEN requested_ns IS NULL THEN {{ graph.node('submission', 'task_number') }}
        ELSE {{ graph.node('request', 'task_number') }}
      END AS node_id,
      -- Its submission, which the program can wait for.
      CASE WHEN requested_ns IS NOT NULL THEN
        {'at_ns': submitted_ns, 'node_id': {{ graph.node('submission', 'task_number') }}}
      END AS queued
    FROM launches
    UNION ALL BY NAME
    SELECT
      {{ PROCESS }}, device_key, step_number, task_number, thread_id, submitted_ns AS at_ns,
      {{ graph.node('submission', 'task_number') }} AS node_id, true AS is_dequeued,
      {'at_ns': asked_ns, 'node_id': {{ graph.node('request', 'task_number') }}} AS request
    FROM launches
    WHERE requested_ns IS NOT NULL
    UNION ALL BY NAME
    SELECT
      {{ PROCESS }}, call_number, thread_id, unnest([start_ns, end_ns]) AS at_ns,
      unnest([
        {{ graph.node('call', 'call_number') }}, {{ graph.node('return', 'call_number') }}
      ]) AS node_id,
      unnest([false, true]) AS is_return
    FROM syncs
  ),

  laned AS (
    SELECT
      points.*,
      hash(process_id, is_dequeued, CASE WHEN is_dequeued THEN thread_id ELSE own_thread_id END)
        AS lane_id
    FROM points
    JOIN (SELECT DISTINCT capture_id, process_id FROM {{ ref('commands.graph.devices') }}) AS host
      USING (capture_id)
    LEFT JOIN side_threads AS side
      ON points.capture_id = side.capture_id AND thread_id = own_thread_id
  ),

  -- Before a sync, PyTorch waits until its queue is empty.
  ordered AS (
    SELECT
      * EXCLUDE (device_key, step_number),
      lag({'at_ns': at_ns, 'node_id': node_id}) OVER in_order AS previous,
      CASE
        WHEN is_dequeued THEN request
        WHEN NOT is_return THEN lag(queued IGNORE NULLS) OVER in_order
      END AS awaited,
      {% for name in 'device_key', 'step_number' %}
      coalesce(
        {{ name }}, lead({{ name }} IGNORE NULLS) OVER in_order,
        lag({{ name }} IGNORE NULLS) OVER in_order
      ) AS {{ name }},
      {% endfor %}
    FROM laned
    WINDOW in_order AS (
      PARTITION BY lane_id, stretch_number ORDER BY at_ns, call_number NULLS FIRST, node_id
    )
  ),

  timed AS MATERIALIZED (
    SELECT
      * EXCLUDE (awaited),
      CASE WHEN awaited.at_ns <= at_ns THEN awaited END AS needed,
      CASE
        WHEN is_return THEN 0
        ELSE coalesce(at_ns - greatest(previous.at_ns, (needed).at_ns), 0)
      END AS gap_ns,
      {% if facts.has_backlog %}
      node_id IN (SELECT node_id FROM {{ ref('commands.graph.full_queues') }}) AS is_held
      {% else %}
      false AS is_held
      {% endif %}
    FROM ordered
  ),

  -- Held back, a launch is taken to need what others do, or else what the quicker ones did.
  usual AS (
    SELECT
      lane_id,
      coalesce(
        quantile_disc(gap_ns, 0.5) FILTER (NOT is_held), quantile_disc(gap_ns, 0.1)
      ) AS usual_ns
    FROM timed
    WHERE task_number IS NOT NULL AND lane_id IN (SELECT lane_id FROM timed WHERE is_held)
    GROUP BY ALL
  )

SELECT
  node_id, lane_id, {{ PROCESS }}, device_key, step_number, thread_id, task_number, call_number,
  at_ns, previous, needed,
  is_return IS TRUE AS is_return,
  is_dequeued IS TRUE AS is_dequeued,
  CASE WHEN is_held THEN least(gap_ns, usual_ns) ELSE gap_ns END AS work_ns
FROM timed
LEFT JOIN usual USING (lane_id)
