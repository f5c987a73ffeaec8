-- What is known of each side's loop, for judging whether its iterations can be believed.
-- Grain: one row per side with ops.
WITH
  fits AS (
    SELECT
      side, device_key,
      max(iteration_count) AS given_count,
      max(call_count) AS most_calls,
      coalesce(sum(total_ns) FILTER (fit = 'setup'), 0) AS setup_ns
    FROM {{ ref('commands.diff.loops.ops') }}
    GROUP BY side, device_key
  ),

  warmups AS (
    SELECT
      side, device_key,
      count(*) FILTER (is_counted) AS counted_count,
      count(*) - counted_count AS warmup_count
    FROM {{ ref('commands.diff.loops.iterations') }}
    GROUP BY side, device_key
  ),

  devices AS (
    SELECT
      side,
      max(given_count) AS given_count,
      min(most_calls) AS most_calls,
      min(coalesce(counted_count, 0)) AS counted_count,
      max(warmup_count) AS warmup_count,
      avg(setup_ns) AS setup_ns
    FROM fits
    LEFT JOIN warmups USING (side, device_key)
    GROUP BY side
  ),

  lists AS (
    SELECT
      side,
      list(DISTINCT calls_each) AS calls_each,
      list(DISTINCT op) FILTER (untimed_count > 0) AS untimed_ops,
      {% for fit in ('setup', 'extra', 'uneven') %}
      list(DISTINCT {'op': op, 'calls': call_count}) FILTER (fit = '{{ fit }}') AS {{ fit }}_ops,
      {% endfor %}
    FROM {{ ref('commands.diff.loops.ops') }}
    GROUP BY side
  )

SELECT *
FROM devices
JOIN lists USING (side)
ORDER BY side
