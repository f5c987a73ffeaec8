-- How each op's calls fit the iterations. Without `--iterations`, an iteration is a call of the op
-- that is called most.
-- Grain: one row per side, device and op.
-- Storage: temporary.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  ordered AS (
    SELECT
      side, device_key, op, kind, duration_ns,
      percent_rank() OVER (PARTITION BY side, device_key ORDER BY start_ns) AS progress
    FROM {{ ref('commands.diff.loops.calls') }}
  ),

  counted AS (
    SELECT
      side, device_key, op, kind,
      count(*) AS call_count,
      count(*) - count(duration_ns) AS untimed_count,
      sum(duration_ns) AS total_ns,
      -- What comes back in the middle of the capture is a part of the loop, however rare.
      count(*) FILTER (progress BETWEEN 0.25 AND 0.75) > 1 AS is_recurring
    FROM ordered
    GROUP BY side, device_key, op, kind
  )

SELECT
  *,
  dense_rank() OVER (ORDER BY side, device_key) AS device_number,
  {% if iterations %}
  CASE side WHEN 'base' THEN {{ iterations.base }} ELSE {{ iterations.new }} END::BIGINT
    AS iteration_count,
  {% else %}
  max(call_count) OVER (PARTITION BY side, device_key) AS iteration_count,
  {% endif %}
  call_count // iteration_count AS calls_each,
  call_count % iteration_count AS extra_count,
  CASE
    WHEN extra_count = 0 THEN 'whole'
    WHEN extra_count > {{ threshold('loops', 'setup_ratio') }} * iteration_count THEN 'uneven'
    WHEN calls_each > 0 THEN 'extra'
    WHEN is_recurring OR call_count > {{ threshold('loops', 'setup_count') }} THEN 'uneven'
    ELSE 'setup'
  END AS fit
FROM counted
