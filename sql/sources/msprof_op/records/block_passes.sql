-- The records of the chosen launches, each with its pass.
-- Grain: one row per record and launch.
-- Key: none.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
WITH
  files AS (
    SELECT file.*, file.pass = coalesce(launch.cycles_pass, 0) AS is_cycles_pass
    FROM {{ ref('raw.launch_files') }} AS file
    JOIN {{ ref('sources.msprof_op.launches.chosen_launches') }} AS launch
      USING ({{ blocks.LAUNCH }})
    WHERE file.pass <= least(launch.pass_count, {{ blocks.LAST_PASS }})
  ),

  records AS (
    SELECT record.*, coalesce(piece, -1) AS piece, coalesce(piece_count, -1) AS piece_count
    FROM {{ ref('sources.msprof_op.records.pass_records') }} AS record
    LEFT JOIN {{ ref('sources.msprof_op.records.range_pieces') }} AS piece
      USING (capture_id, stream_offset)
    WHERE NOT is_garbled
  )

SELECT records.*, files.launch_number, files.pass, files.is_cycles_pass
FROM records
JOIN files
  ON records.capture_id = files.capture_id
  AND records.file_id = files.file_id
  AND records.piece = coalesce(files.piece, -1)
  AND records.piece_count = coalesce(files.piece_count, -1)
