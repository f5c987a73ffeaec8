-- The starts and ends of each launch's tasks, from duration.bin.
-- Grain: one row per record and launch.
-- Key: capture_id, launch_number, stream_offset.
-- Storage: temporary.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
WITH
  logs AS (
    SELECT *, head & 63 AS event, head >> 10 AS task_type, task_type = 0 AS is_kernel
    FROM {{ ref('raw.launch_log_910b') }}
    UNION ALL BY NAME
    SELECT *, head & 63 AS event, head >> 10 AS task_type, task_type <= 2 AS is_kernel
    FROM {{ ref('raw.launch_log_a5') }}
    UNION ALL BY NAME
    SELECT *, head & 7 AS event, 0 AS task_type, true AS is_kernel
    FROM {{ ref('raw.launch_log_310p') }}
  ),

  records AS (
    SELECT
      capture_id, file_id, stream_offset, tick, event, task_type, is_kernel,
      {{ blocks.task_ids('stream_word', 'task_word') | indent(4) }}
    FROM logs
  ),

  files AS (
    FROM {{ ref('raw.launch_files') }} WHERE name = 'duration.bin'
  ),

  -- The launches of a range share the file, and each takes the task that it was in pass 1.
  range_tasks AS (
    SELECT DISTINCT capture_id, launch_number, files.file_id, stream_id, task_id
    FROM {{ ref('sources.msprof_op.records.range_pieces') }} AS piece
    JOIN {{ ref('sources.msprof_op.records.range_files') }} AS shared
      USING (capture_id, file_id, piece, piece_count)
    JOIN files USING ({{ blocks.LAUNCH }})
    WHERE shared.pass = 1
  ),

  owned AS (
    SELECT records.*, launch_number
    FROM records
    JOIN files USING (capture_id, file_id)
    WHERE files.piece IS NULL
    UNION ALL
    SELECT records.*, launch_number
    FROM records
    JOIN range_tasks USING (capture_id, file_id, stream_id, task_id)
  )

SELECT
  {{ blocks.LAUNCH }},
  stream_offset,
  stream_id,
  task_id,
  task_type,
  is_kernel,
  -- Whether it is a start rather than an end.
  event = 0 AS is_start,
  -- When it happened.
  {{ blocks.tick('tick') }} AS tick
FROM owned
-- Padding would read as a start.
WHERE event <= 1 AND owned.tick <> 0
