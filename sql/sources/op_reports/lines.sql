-- The rows of those reports. A 310P's have one, for all blocks together.
-- Grain: one row per row of a report.
-- Key: capture_id, file_id, row_index.
-- Needs: raw.op_report_blocks.
{% import 'macros/launches.sql' as launches %}
WITH
  named AS (
    SELECT
      capture_id, file_id, row_index,
      block_id IS NOT NULL OR sub_block IS NOT NULL AS has_ids,
      TRY_CAST(block_id AS INTEGER) AS stated_block_id,
      regexp_extract(lower(sub_block), '^(cube|vector)(\d)$', ['core', 'number']) AS sub_block,
      count(*) OVER (PARTITION BY capture_id, file_id) AS row_count
    FROM {{ ref('raw.op_report_blocks') }}
  ),

  placed AS (
    SELECT
      capture_id, file_id, row_index, has_ids,
      CASE WHEN has_ids THEN stated_block_id WHEN row_count = 1 THEN 0 END AS block_id,
      CASE WHEN has_ids THEN nullif(sub_block.core, '') ELSE 'core' END AS core,
      coalesce(TRY_CAST(sub_block.number AS INTEGER), 0) AS sub_block_id
    FROM named
  )

SELECT
  placed.*,
  launch_number,
  -- A block that has two rows is of two launches, whose files someone has joined.
  block_id IS NOT NULL AND core IS NOT NULL
  AND count(*) OVER (PARTITION BY capture_id, file_id, block_id, core, sub_block_id) = 1
    AS is_known,
  {{ launches.is_chosen('chosen_blocks', 'block_id') }} AS is_chosen
FROM placed
JOIN {{ ref('sources.op_reports.reports') }} AS report USING (capture_id, file_id)
