-- The starts of the ops of a table that gives them no unit. It is ns up to CANN 6.3, and then µs.
-- Each op's wait, which is in µs, tells which. For a lone op, only µs have a fraction.
-- Grain: one row per row of such a table.
-- Key: capture_id, file_id, row_index.
-- Needs: raw.parsed_ops.
WITH
  numbers AS (
    SELECT
      capture_id, file_id, row_index, duration_ns, wait_us,
      -- An exponent means that a spreadsheet has rounded it.
      TRY_CAST(regexp_extract(bare_start, '^"?([\d.]+)"?$', 1) AS DECIMAL(24, 3)) AS start
    FROM {{ ref('raw.parsed_ops') }}
    WHERE bare_start IS NOT NULL
  ),

  gaps AS (
    SELECT
      *,
      (start - lag(start) OVER in_order)
        / nullif(lag(duration_ns) OVER in_order / 1e3 + wait_us, 0) AS units_per_us
    FROM numbers
    WINDOW in_order AS (PARTITION BY capture_id, file_id ORDER BY start, row_index)
  )

SELECT
  capture_id,
  file_id,
  row_index,
  TRY_CAST(start * CASE
    WHEN coalesce(median(units_per_us) OVER whole < 30, bool_or(start % 1 > 0) OVER whole) THEN 1000
    ELSE 1
  END AS BIGINT) AS start_ns
FROM gaps
WINDOW whole AS (PARTITION BY capture_id, file_id)
