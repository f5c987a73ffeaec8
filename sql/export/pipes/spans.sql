-- The spans as they are drawn. Viewers count whole ns, so the lanes are dealt after rounding.
-- A set is drawn as its last instant, and a flag lasts long enough to hold the end of an arrow.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Storage: temporary.
-- Needs: core.pipe_spans.
WITH
  timed AS (
    SELECT
      span.*,
      round((start_cycle + cycles) * 1000 / core_mhz)::BIGINT AS end_ns,
      round(start_cycle * 1000 / core_mhz)::BIGINT AS first_ns
    FROM {{ ref('core.pipe_spans') }} AS span
    JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
  )

SELECT
  * EXCLUDE (start_cycle, first_ns, end_ns),
  row_number() OVER (ORDER BY launch_number, core_name, start_cycle, address, pipe, role, name)
    AS span_id,
  upper(pipe) || CASE
    WHEN role IN ('work', 'busy') THEN ''
    WHEN role IN ('set', 'region', 'mark') THEN ' ' || role || 's'
    ELSE ' waits'
  END AS lane,
  CASE role
    WHEN 'set' THEN greatest(end_ns - 1, 0)
    WHEN 'pipe_flag' THEN greatest(least(first_ns, end_ns - 1), 0)
    ELSE first_ns
  END AS start_ns,
  greatest(end_ns - start_ns, (role IN ('set', 'pipe_flag'))::INTEGER) AS duration_ns
FROM timed
