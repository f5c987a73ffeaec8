-- How much the steps that do not count have grown beyond those that do, as a share of BASE's time
-- in all steps. A warm-up that the user has named is not looked at.
-- Grain: one row.
WITH
  devices AS (
    SELECT
      side,
      sum(CASE WHEN position = step_count THEN duration_ns ELSE period_ns END) AS all_ns,
      greatest(
        sum(period_ns) FILTER (position <= warmup_count AND {{ warmup is none }})
          - avg(period_ns) FILTER (is_counted),
        0
      ) + greatest(
        max(duration_ns) FILTER (position = step_count) - max(duration_ns) FILTER (is_counted), 0
      ) AS excess_ns
    FROM {{ ref('commands.diff.ordered_steps') }}
    GROUP BY side, device_key
  )

SELECT
  100 * (max(excess_ns) FILTER (side = 'new') - max(excess_ns) FILTER (side = 'base'))
    / nullif(max(all_ns) FILTER (side = 'base'), 0) AS rise_percent
FROM devices
