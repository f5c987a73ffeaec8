-- Where the pass files of an unfinished range replay go from one kernel to the next.
-- Grain: one row per record of such a file.
-- Key: capture_id, stream_offset.
-- Storage: temporary.
-- Needs: sources.msprof_op.records.range_files.
WITH
  changes AS (
    SELECT
      capture_id,
      file_id,
      stream_offset,
      stream_id,
      task_id,
      stream_id <> lag(stream_id, 1, stream_id) OVER so_far
        OR task_id <> lag(task_id, 1, task_id) OVER so_far AS is_new
    FROM {{ ref('sources.msprof_op.records.pass_records') }} AS record
    SEMI JOIN {{ ref('sources.msprof_op.records.range_files') }} AS shared
      USING (capture_id, file_id)
    WHERE NOT is_garbled
    WINDOW so_far AS (PARTITION BY capture_id, file_id ORDER BY stream_offset)
  )

SELECT
  capture_id,
  file_id,
  stream_offset,
  stream_id,
  task_id,
  -- Which of the range's kernels it belongs to, from 0.
  sum(is_new::INTEGER) OVER so_far AS piece,
  -- The kernels in the file. Unless that is as many as were listed, none can be told from the next.
  sum(is_new::INTEGER) OVER (PARTITION BY capture_id, file_id) + 1 AS piece_count
FROM changes
WINDOW so_far AS (PARTITION BY capture_id, file_id ORDER BY stream_offset)
