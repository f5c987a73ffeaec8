-- Where the pass files of an unfinished range replay go from one kernel to the next.
-- Grain: one row per record of such a file.
-- Key: capture_id, stream_offset.
-- Storage: temporary.
WITH
  changes AS (
    SELECT
      capture_id,
      file_id,
      stream_offset,
      task,
      task <> lag(task, 1, task) OVER so_far AS is_new
    FROM {{ ref('sources.msprof_op.records.pass_records') }} AS record
    SEMI JOIN (FROM {{ ref('raw.launch_files') }} WHERE piece IS NOT NULL) AS shared
      USING (capture_id, file_id)
    WHERE NOT is_garbled
    WINDOW so_far AS (PARTITION BY capture_id, file_id ORDER BY stream_offset)
  )

SELECT
  capture_id,
  file_id,
  stream_offset,
  task,
  -- Which of the range's kernels it belongs to, from 0.
  sum(is_new::INTEGER) OVER so_far AS piece,
  -- The kernels in the file. Unless that is as many as were listed, none can be told from the next.
  sum(is_new::INTEGER) OVER (PARTITION BY capture_id, file_id) + 1 AS piece_count
FROM changes
WINDOW so_far AS (PARTITION BY capture_id, file_id ORDER BY stream_offset)
