-- What is averaged over: the steps or iterations that count, or else whole captures. The weights of
-- a worker add up to 1, so that one with more steps has no more say than another. On both sides,
-- each phase weighs as much as in BASE. One that a side lacks is left out.
-- Grain: one row per side and round of a device.
-- Storage: temporary.
WITH
  shares AS (
    SELECT phase AS stratum, base_ratio
    FROM {{ ref('commands.diff.phases') }}
    WHERE base_ratio > 0 AND new_ratio > 0
  ),

  rounds AS (
    SELECT side, device_key, step_key AS round_key, stratum, base_ratio, duration_ns, period_ns
    FROM {{ ref('commands.diff.phased_steps') }} AS step
    JOIN shares USING (stratum)
    UNION ALL
    {% if basis.is_per_iteration %}
    SELECT side, device_key, round_key, 'all', 1, NULL, period_ns
    FROM {{ ref('commands.diff.loops.iterations') }}
    WHERE is_counted
    {% else %}
    SELECT side, device_key, device_key, 'all', 1, NULL, NULL
    FROM {{ ref('commands.diff.units') }}
    WHERE NOT {{ basis.is_per_step }}
    {% endif %}
  ),

  portions AS (
    SELECT
      rounds.*, worker, base_ratio / count(*) OVER (PARTITION BY side, worker, stratum) AS portion
    FROM rounds
    JOIN {{ ref('commands.diff.units') }} AS unit USING (side, device_key)
  )

SELECT
  * EXCLUDE (base_ratio, portion),
  portion / sum(portion) OVER (PARTITION BY side, worker) AS weight,
  count(DISTINCT worker) OVER (PARTITION BY side) AS worker_count
FROM portions
