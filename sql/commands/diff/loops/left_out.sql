-- What the set-up, the extra calls and the warm-up could hide. A warm-up that the user has named is
-- not looked at.
-- Grain: one row.
{% import 'commands/macros/rounding.sql' as rounding %}
WITH
  calls AS (
    SELECT side, device_key, sum(call_count) AS call_count, sum(total_ns) AS all_ns
    FROM {{ ref('commands.diff.loops.ops') }}
    GROUP BY side, device_key
  ),

  loops AS (
    SELECT
      side, device_key,
      sum(op_ns) AS loop_ns,
      avg(op_ns) FILTER (is_counted) AS mean_ns,
      count(*) FILTER (is_counted OR {{ warmup is none }}) AS iteration_count,
      sum(op_ns) FILTER (is_counted OR {{ warmup is none }}) - iteration_count * mean_ns AS cold_ns
    FROM {{ ref('commands.diff.loops.iterations') }}
    GROUP BY side, device_key
  ),

  -- Each device's time in ops, had its loop been as long as BASE's.
  devices AS (
    SELECT
      side, call_count,
      mean_ns * avg(iteration_count) FILTER (side = 'base') OVER () AS counted_ns,
      all_ns - loop_ns + cold_ns AS left_out_ns
    FROM calls
    JOIN loops USING (side, device_key)
  ),

  sides AS (
    SELECT
      side,
      avg(counted_ns) AS counted_ns,
      avg(left_out_ns) AS left_out_ns,
      avg(counted_ns + left_out_ns) AS whole_ns,
      max(counted_ns + left_out_ns) AS slowest_ns,
      {{ rounding.DURATION_NS if basis.has_other_formats else 0 }} * max(call_count) AS rounding_ns
    FROM devices
    GROUP BY side
  )

SELECT
  100 * (new.left_out_ns - base.left_out_ns) / nullif(base.whole_ns, 0) AS rise_percent,
  round(100 * (new.counted_ns / nullif(base.counted_ns, 0) - 1), 6) AS counted_rise_percent,
  round(100 * (greatest(
    (new.whole_ns - base.rounding_ns) / nullif(base.whole_ns, 0),
    (new.slowest_ns - base.rounding_ns) / nullif(base.slowest_ns, 0)
  ) - 1), 6) AS whole_rise_percent
FROM (FROM sides WHERE side = 'base') AS base
CROSS JOIN (FROM sides WHERE side = 'new') AS new
