-- The calls of the loop, each with its iteration. A few extra calls are taken to have come before
-- the first, and an op that does not fit is spread evenly.
-- Grain: one row per side and call that is no set-up.
-- Storage: temporary.
WITH
  numbered AS (
    SELECT
      *,
      row_number() OVER (PARTITION BY side, device_key, op, kind ORDER BY start_ns, task_index) - 1
        AS earlier_count
    FROM {{ ref('commands.diff.loops.calls') }}
  )

SELECT
  numbered.* EXCLUDE (earlier_count),
  fit,
  CASE
    -- As late as it can be, so that an op's only call is not lost in the warm-up.
    WHEN fit = 'uneven' THEN 1 + ((earlier_count + 1) * iteration_count - 1) // call_count
    WHEN earlier_count >= extra_count THEN 1 + (earlier_count - extra_count) // calls_each
  END AS iteration,
  (device_number << 32) + iteration AS round_key
FROM numbered
JOIN {{ ref('commands.diff.loops.ops') }} AS looped USING (side, device_key, op, kind)
WHERE fit <> 'setup'
