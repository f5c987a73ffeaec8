-- What the streams ran in the replayed steps, in their order. A collective stands for all its
-- tasks. Where it is not known when a task was submitted, its neighbours or its graph show that.
-- Storage: temporary.
{% import 'commands/graph/macros/graph.sql' as graph %}
{% import 'macros/columns.sql' as columns %}
{% import 'macros/idle.sql' as idle %}
WITH
  spans AS (
    SELECT leg_id, capture_id, device_id, device_key, from_ns, until_ns
    FROM {{ ref('commands.graph.legs') }}
  ),

  nearby AS MATERIALIZED (
    {{ graph.tasks_within('spans') }}
  ),

  {% for name, table in {
    'marks': 'derived.steps.task_steps', 'requests': 'core.task_requests',
    'parts': 'core.collective_tasks',
  }.items() %}
  {{ name }} AS (
    FROM {{ ref(table) }} AS fact SEMI JOIN nearby USING (capture_id, task_index)
  ),

  {% endfor %}
  collectives AS (
    SELECT capture_id, collective_index AS task_index, op_type, group_id, start_ns, duration_ns
    FROM {{ ref('core.collectives') }}
    WHERE NOT is_fused
  ),

  described AS (
    SELECT
      leg_id, capture_id, device_key, task_index, step_index, stream_id, is_replay, starts_replay,
      op.start_ns IS NOT NULL AS is_collective,
      hash(leg_id, stream_id, CASE WHEN stream_id IS NULL THEN group_id END) AS lane_id,
      CASE
        WHEN is_collective OR role = 'communication' THEN 'transfer'
        WHEN role = 'compute' THEN 'kernel'
        WHEN role = 'copy' THEN 'copy'
        WHEN task_type ILIKE '%wait%' THEN 'wait'
        WHEN task_type ILIKE '%record%' THEN 'record'
        ELSE 'other'
      END AS kind,
      CASE
        WHEN is_collective THEN op.op_type
        WHEN is_kernel THEN {{ columns.op('kinds.op_type', 'op_name') }}
        ELSE task_type
      END AS op,
      coalesce(op.start_ns, task.start_ns) AS start_ns,
      coalesce(op.start_ns + op.duration_ns, task.start_ns + task.duration_ns) AS end_ns,
      CASE WHEN NOT is_replay THEN task.start_ns - queued_ns END AS submitted_ns,
      task.thread_id::BIGINT AS thread_id,
      call_index,
      request.thread_id AS request_thread_id,
      CASE WHEN (request.thread_id IS DISTINCT FROM task.thread_id) THEN requested_ns END
        AS requested_ns
    FROM nearby AS task
    JOIN {{ ref('core.task_kinds') }} AS kinds USING (capture_id, task_kind_id)
    LEFT JOIN marks USING (capture_id, task_index)
    LEFT JOIN requests AS request USING (capture_id, task_index)
    LEFT JOIN parts USING (capture_id, task_index)
    LEFT JOIN collectives AS op USING (capture_id, task_index)
    WHERE (is_collective OR role <> 'helper' AND collective_index IS NULL)
      AND end_ns >= task.start_ns
  ),

  -- What lies between two steps leads to the later one.
  stepped AS (
    SELECT task.*, coalesce(own.step_number, later.step_number) AS step_number
    FROM described AS task
    LEFT JOIN {{ ref('commands.graph.replayed_steps') }} AS own USING (leg_id, step_index)
    ASOF JOIN {{ ref('commands.graph.replayed_steps') }} AS later
      ON task.leg_id = later.leg_id AND task.start_ns <= later.end_ns
    WHERE task.step_index IS NULL OR own.step_number IS NOT NULL
  ),

  ordered AS (
    SELECT
      *,
      row_number() OVER (ORDER BY lane_id, start_ns, end_ns, submitted_ns, task_index)
        AS task_number
    FROM stepped
  ),

  neighbours AS MATERIALIZED (
    SELECT
      *,
      lag(end_ns) OVER on_stream AS previous_end_ns,
      lag(start_ns) OVER on_stream AS previous_start_ns,
      lead(
        CASE WHEN submitted_ns IS NOT NULL THEN
          struct_pack(submitted_ns, thread_id, requested_ns, request_thread_id)
        END IGNORE NULLS
      ) OVER on_stream AS later,
      lag(submitted_ns IGNORE NULLS) OVER on_stream AS earlier_ns
    FROM ordered
    WINDOW on_stream AS (PARTITION BY lane_id ORDER BY task_number)
  ),

  graph_launches AS (
    SELECT leg_id, start_ns, max(struct_pack(task_number, submitted_ns, end_ns)) AS graph
    FROM neighbours
    WHERE starts_replay AND NOT is_replay
    GROUP BY ALL
  ),

  replays AS (
    SELECT task.task_number, graph, coalesce(previous_start_ns < launch.start_ns, true) AS opens
    FROM (FROM neighbours WHERE is_replay) AS task
    ASOF JOIN graph_launches AS launch
      ON task.leg_id = launch.leg_id AND task.start_ns >= launch.start_ns
  )

SELECT
  task_number, leg_id, job_id, capture_id, device_key, stretch_number, step_number, task_index,
  stream_id, lane_id, kind, op, is_collective, start_ns, end_ns, previous_end_ns, call_index,
  -- When it could go on: a wait does nothing else.
  CASE kind WHEN 'wait' THEN end_ns ELSE start_ns END AS released_ns,
  {{ idle.lag_ns('leg', 'start_ns') }} AS lag_ns,
  {{ idle.skew_ns('leg', 'start_ns') }} AS skew_ns,
  task.submitted_ns IS NULL AND NOT is_replay AND later IS NOT NULL
    AND (earlier_ns IS NOT NULL OR kind IN ('wait', 'record')) AS is_inferred,
  task.submitted_ns IS NOT NULL OR is_inferred AS is_launched,
  CASE
    WHEN is_inferred THEN least(greatest(start_ns - lag_ns, earlier_ns), later.submitted_ns)
    ELSE coalesce(task.submitted_ns, graph.submitted_ns)
  END AS submitted_ns,
  CASE WHEN is_inferred THEN later.thread_id ELSE thread_id END AS thread_id,
  -- Where it went through PyTorch's queue: when it was put there, and by whom.
  CASE
    WHEN NOT is_inferred THEN requested_ns
    WHEN later.requested_ns IS NOT NULL THEN least(start_ns - lag_ns, later.requested_ns)
  END AS requested_ns,
  CASE WHEN is_inferred THEN later.request_thread_id ELSE request_thread_id END
    AS request_thread_id,
  -- The task that set its graph going, if it is the first of that replay on its stream.
  CASE WHEN opens THEN graph END AS graph,
  bool_or(task.submitted_ns IS NOT NULL AND kind IN ('kernel', 'transfer') OR graph IS NOT NULL)
    OVER (PARTITION BY leg_id) AS has_launches
FROM neighbours AS task
JOIN {{ ref('commands.graph.legs') }} AS leg USING (leg_id, capture_id, device_key)
LEFT JOIN replays USING (task_number)
