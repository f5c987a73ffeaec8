-- Many short waits for the next launch. The long ones are `host_stall`'s.
WITH
  tenths AS (
    SELECT
      {{ DEVICE }},
      (gap.start_ns - first_ns) * 10 // nullif(window_ns, 0) AS tenth,
      count(*) AS wait_count,
      sum(gap.duration_ns) AS wait_ns
    FROM launch_waits AS gap
    JOIN devices USING ({{ DEVICE }})
    WHERE NOT is_stall
    GROUP BY ALL
  ),

  waits AS (
    SELECT
      {{ DEVICE }},
      sum(wait_count) AS wait_count,
      sum(wait_ns) AS wait_ns,
      arg_max(tenth, (wait_ns, -tenth)) AS worst_tenth,
      max(wait_ns) AS worst_ns
    FROM tenths
    GROUP BY ALL
  )

SELECT
  {{ DEVICE }},
  wait_ns AS at_stake_ns,
  format(
    'The device waited for a launch {:,} times, {} on average: {} of its time{}.',
    wait_count::BIGINT, {{ time('wait_ns / wait_count') }},
    {{ percent('wait_ns / nullif(running_ns, 0)') }},
    CASE WHEN running_ns < window_ns THEN ' outside stalls' ELSE '' END
  ) || CASE WHEN worst_ns > wait_ns / 4 AND running_ns = window_ns THEN format(
    ' {} of that is in the {} from {} into the capture.',
    {{ percent('worst_ns / wait_ns') }}, {{ time('window_ns / 10') }},
    {{ time('first_ns - origin_ns + window_ns / 10 * worst_tenth') }}
  ) ELSE '' END AS evidence
FROM waits
JOIN devices USING ({{ DEVICE }})
WHERE wait_count >= {{ threshold('least_count') }}
  AND wait_ns >= running_ns * {{ threshold('idle_ratio') }}
UNION ALL BY NAME
{{ lacking(['timeline', 'work', 'launches']) }}
