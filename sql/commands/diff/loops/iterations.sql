-- The iterations, and which of them count. The first warms up, and so do those after it until one
-- takes the usual time. `msprof op` has warmed its launches up itself.
-- Grain: one row per side, device and iteration.
-- Storage: temporary.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  totals AS (
    SELECT
      side, device_key, round_key, iteration, sum(duration_ns) AS op_ns,
      -- An op that was spread may have run at quite another time.
      coalesce(min(start_ns) FILTER (fit <> 'uneven'), min(start_ns)) AS first_ns,
      coalesce(max(start_ns + duration_ns) FILTER (fit <> 'uneven'), max(start_ns + duration_ns))
        AS last_ns
    FROM {{ ref('commands.diff.loops.placed_calls') }}
    WHERE iteration IS NOT NULL
    GROUP BY ALL
  ),

  usual AS (
    SELECT side, device_key, max(iteration) AS iteration_count, median(op_ns) AS usual_ns
    FROM totals
    GROUP BY ALL
  ),

  warmups AS (
    SELECT
      side,
      device_key,
      min(iteration - 1) FILTER (
        iteration > 1 AND op_ns <= {{ threshold('loops', 'cold_ratio') }} * usual_ns
      ) AS cold_count,
      {% if warmup is none and basis.has_jobs %}
      -- A long slow stretch is other work, such as a larger shape.
      CASE
        WHEN cold_count <= {{ threshold('loops', 'warmup_ratio') }} * iteration_count
          THEN cold_count
        ELSE least(1, iteration_count - 1)
      END AS warmup_count
      {% else %}
      {{ warmup or 0 }} AS warmup_count
      {% endif %}
    FROM totals
    JOIN usual USING (side, device_key)
    GROUP BY side, device_key, iteration_count
  )

SELECT
  side, device_key, round_key, op_ns,
  -- The last has no pause after it, and takes the one before.
  coalesce(
    lead(first_ns) OVER in_order - first_ns, last_ns - lag(last_ns) OVER in_order,
    last_ns - first_ns
  ) AS period_ns,
  iteration > warmup_count AS is_counted
FROM totals
JOIN warmups USING (side, device_key)
WINDOW in_order AS (PARTITION BY side, device_key ORDER BY iteration)
