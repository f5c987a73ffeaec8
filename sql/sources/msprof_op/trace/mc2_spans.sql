-- What an MC2 kernel's trace shows besides its blocks: its tasks, its turns and their transfers.
-- Grain: one row per span.
-- Key: none.
-- Needs: sources.msprof_op.trace.mc2_launches.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% import 'macros/lookup.sql' as lookup %}
{% set AICPU_LEVEL, LAST_TASK_TYPE, UNKNOWN_COLOUR, FIRST_LANE_ORDER = 6000, 20, 8, 10000 %}
{% set PHASES = [
  'StartServer', 'TaskWaitRequest', 'TaskOrchestration', 'TaskLaunch', 'TaskExecute', 'Finalize',
] %}
{% set INVALID = "'INVALID_TYPE'" %}
WITH
  files AS (
    SELECT {{ blocks.LAUNCH }}, file_id
    FROM {{ ref('raw.launch_files') }} AS file
    SEMI JOIN {{ ref('sources.msprof_op.trace.mc2_launches') }} AS launch
      USING ({{ blocks.LAUNCH }})
  ),

  tasks AS (
    SELECT
      {{ blocks.LAUNCH }}, tick_khz, stream_id, task_id,
      arg_max(task_type, stream_offset) AS task_type,
      arg_max(tick, stream_offset) FILTER (is_start) AS start_tick,
      arg_max(tick, stream_offset) FILTER (NOT is_start) AS end_tick
    FROM {{ ref('sources.msprof_op.records.launch_logs') }} AS log
    JOIN {{ ref('sources.msprof_op.trace.mc2_launches') }} AS launch
      USING ({{ blocks.LAUNCH }})
    GROUP BY ALL
  ),

  phases AS (
    SELECT
      {{ blocks.LAUNCH }}, turn, stream_id, task_id,
      unnest({{ PHASES }}) AS name,
      unnest(range(2, {{ 2 + PHASES | length }})) AS colour,
      unnest([tick_0, tick_1, tick_2, tick_3, tick_4, tick_5]) AS first_tick,
      unnest([tick_1, tick_2, tick_3, tick_4, tick_5, tick_6]) AS last_tick
    FROM {{ ref('raw.comm_turns') }} AS record
    JOIN files USING (capture_id, file_id)
    WHERE level = {{ AICPU_LEVEL }}
  ),

  transfer_records AS (
    FROM {{ ref('raw.paired_hccl_tasks') }} WHERE group_hash <> 0
    UNION ALL BY NAME
    FROM {{ ref('raw.single_hccl_tasks') }}
  ),

  transfers AS (
    SELECT
      *,
      {{ blocks.task_ids('stream_word', 'task_word') | indent(4) }}
    FROM transfer_records
    JOIN files USING (capture_id, file_id)
    WHERE level = {{ AICPU_LEVEL }}
  )

SELECT
  {{ blocks.LAUNCH }},
  -- The process that it is drawn in.
  CASE task_type WHEN 0 THEN 'AI CORE' WHEN 1 THEN 'AI CPU' ELSE 'HCCL' END AS process,
  -- Its lane in that process.
  CASE task_type WHEN 0 THEN 'AI_CORE' WHEN 1 THEN 'AI_CPU' ELSE 'STREAM' || stream_id END AS lane,
  -- The lane's place in the viewer.
  CASE WHEN task_type > 1 THEN {{ FIRST_LANE_ORDER }} + stream_id END AS lane_order,
  {{ lookup.enum_name('sqe_type', 'task_type') }} AS name,
  task_type AS colour,
  start_tick,
  end_tick,
  json_object('stream id', stream_id::VARCHAR, 'task id', task_id::VARCHAR)::VARCHAR AS args
FROM tasks
WHERE task_type <= {{ LAST_TASK_TYPE }}

UNION ALL

SELECT
  {{ blocks.LAUNCH }}, 'AI CPU', 'TURN' || turn, {{ FIRST_LANE_ORDER }} + turn, name, colour,
  {{ blocks.tick('first_tick') }}, {{ blocks.tick('last_tick') }},
  json_object('stream id', stream_id::VARCHAR, 'task id', task_id::VARCHAR)::VARCHAR
FROM phases
WHERE first_tick < last_tick

UNION ALL

SELECT
  {{ blocks.LAUNCH }}, 'HCCL TASK', 'PLANE' || plane_id, {{ FIRST_LANE_ORDER }} + plane_id::BIGINT,
  coalesce(known.name, {{ INVALID }}), coalesce(known.colour, {{ UNKNOWN_COLOUR }}),
  start_tick, end_tick,
  json_object(
    'bandwidth(GB/s)',
    printf('%.6f', size_bytes / 2 ** 30 * tick_khz * 1000 / nullif(end_tick - start_tick, 0)),
    'data type', {{ lookup.enum_name('hccl_data_type', 'data_type', INVALID) }},
    'dst rank', remote_rank::VARCHAR,
    'duration estimated(us)', printf('%.6f', estimated_us),
    'link type', {{ lookup.enum_name('mc2_link', 'link_type', INVALID) }},
    'notify id', notify_id::VARCHAR,
    'plane id', plane_id::VARCHAR,
    'size(Byte)', size_bytes::VARCHAR,
    'src rank', local_rank::VARCHAR,
    'stream id', stream_id::VARCHAR,
    'task id', task_id::VARCHAR,
    'task type', coalesce(known.name, {{ INVALID }}),
    'transport type', {{ lookup.enum_name('mc2_transport', 'transport_type', INVALID) }}
  )::VARCHAR
FROM transfers
JOIN tasks USING ({{ blocks.LAUNCH }}, stream_id, task_id)
LEFT JOIN {{ ref('data.span_names') }} AS known
  ON known.kind = 'hccl_task' AND known.hex_id = lower(hex(item_id))
