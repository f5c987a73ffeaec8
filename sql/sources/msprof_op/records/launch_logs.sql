-- The starts and ends of each launch's tasks, from duration.bin.
-- Grain: one row per record and launch.
-- Key: capture_id, launch_number, stream_offset.
-- Storage: temporary.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
WITH
  records AS (
    {% for table, last_kernel_type in ('910b', 0), ('a5', 2) %}
    SELECT
      capture_id, file_id, stream_offset, tick,
      head & 63 AS event,
      head >> 10 AS task_type,
      task_type <= {{ last_kernel_type }} AS is_kernel,
      {{ blocks.task() }} AS task
    FROM {{ ref('raw.launch_log_' ~ table) }}
    UNION ALL
    {% endfor %}
    SELECT capture_id, file_id, stream_offset, tick, head & 7, 0, true, NULL
    FROM {{ ref('raw.launch_log_310p') }}
  ),

  files AS (
    FROM {{ ref('raw.launch_files') }} WHERE name = 'duration.bin'
  ),

  -- The launches of a range share the file, and each takes the task that it was in pass 1.
  range_tasks AS (
    SELECT DISTINCT capture_id, launch_number, files.file_id, task
    FROM {{ ref('sources.msprof_op.records.range_pieces') }} AS piece
    JOIN (FROM {{ ref('raw.launch_files') }} WHERE pass = 1) AS first_pass
      USING (capture_id, file_id, piece, piece_count)
    JOIN files USING ({{ blocks.LAUNCH }})
  ),

  owned AS (
    SELECT records.*, launch_number
    FROM records
    JOIN (FROM files WHERE piece IS NULL) AS own USING (capture_id, file_id)
    UNION ALL
    SELECT records.*, launch_number FROM records JOIN range_tasks USING (capture_id, file_id, task)
  )

SELECT
  {{ blocks.LAUNCH }},
  stream_offset,
  task,
  task_type,
  is_kernel,
  -- Whether it is a start rather than an end.
  event = 0 AS is_start,
  -- When it happened.
  {{ blocks.tick('tick') }} AS tick
FROM owned
-- Padding would read as a start.
WHERE event <= 1 AND owned.tick <> 0
