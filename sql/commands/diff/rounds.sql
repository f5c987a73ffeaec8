-- What is averaged over: the steps that count, or else whole captures. The weights of a worker add
-- up to 1, so that one with more steps has no more say than another.
-- Grain: one row per side and round of a device.
-- Storage: temporary.
WITH
  rounds AS (
    SELECT side, device_key, step_key AS round_key, position, duration_ns, period_ns
    FROM {{ ref('commands.diff.ordered_steps') }}
    WHERE is_counted AND {{ basis.is_per_step }}
    UNION ALL
    SELECT side, device_key, device_key, 1, NULL, NULL
    FROM {{ ref('commands.diff.units') }}
    WHERE NOT {{ basis.is_per_step }}
  )

SELECT
  rounds.*,
  worker,
  1 / count(*) OVER (PARTITION BY side, worker) AS weight,
  count(DISTINCT worker) OVER (PARTITION BY side) AS worker_count
FROM rounds
JOIN {{ ref('commands.diff.units') }} AS unit USING (side, device_key)
