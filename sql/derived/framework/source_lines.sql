-- The line of the user's own code in each call stack: the innermost outside PyTorch, if any is.
-- Grain: one row per distinct stack.
-- Key: capture_id, text_id.
-- Storage: stored.
-- Needs: core.ranges.
WITH
  stacks AS (
    SELECT capture_id, text_id, string_split(text, ';') AS frames
    FROM {{ ref('core.texts') }} AS texts
    SEMI JOIN (
      SELECT DISTINCT capture_id, call_stack_id AS text_id FROM {{ ref('core.ranges') }}
    ) AS used USING (capture_id, text_id)
  )

SELECT
  capture_id,
  text_id,
  coalesce(
    [frame FOR frame IN frames IF NOT regexp_matches(frame, '^$|(^|-packages/)torch(_npu)?/')][1],
    frames[1]
  ) AS source_line
FROM stacks
