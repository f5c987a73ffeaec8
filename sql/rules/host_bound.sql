-- Many short waits for the next launch. The long ones are `host_stall`'s.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Applies: timeline.
-- Requires: work, launches.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  tenths AS (
    SELECT
      capture_id, device_id,
      (gap.start_ns - first_ns) * 10 // nullif(window_ns, 0) AS tenth,
      count(*) AS wait_count,
      sum(gap.duration_ns) AS wait_ns
    FROM {{ ref('derived.timeline.launch_waits') }} AS gap
    JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
    WHERE NOT is_stall
    GROUP BY ALL
  ),

  waits AS (
    SELECT
      capture_id, device_id,
      sum(wait_count) AS wait_count,
      sum(wait_ns) AS wait_ns,
      arg_max(tenth, (wait_ns, -tenth)) AS worst_tenth,
      max(wait_ns) AS worst_ns
    FROM tenths
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  CASE WHEN load.busy_ratio >= {{ threshold('host_bound', 'crowded_ratio') }} THEN 'crowded' END
    AS variant,
  wait_ns AS at_stake_ns,
  format(
    'The device waited for a launch {}, for {} on average. This is {} of its time{}.',
    {{ wording.counted('wait_count', 'time') }}, {{ wording.time('wait_ns / wait_count') }},
    {{ wording.percent('wait_ns / nullif(running_ns, 0)') }},
    CASE WHEN running_ns < window_ns THEN ' outside host stalls' ELSE '' END
  ) || CASE WHEN worst_ns BETWEEN wait_ns / 4 AND window_ns / 10 AND running_ns = window_ns
  THEN format(
    ' {} of the waiting is in a period of {} that starts {} into the capture.',
    {{ wording.percent('worst_ns / wait_ns') }}, {{ wording.time('window_ns / 10') }},
    {{ wording.time('first_ns - origin_ns + window_ns / 10 * worst_tenth') }}
  ) ELSE '' END || {{ wording.host_load('load') }} AS evidence
FROM waits
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
LEFT JOIN (FROM {{ ref('derived.totals.host_loads') }} WHERE NOT is_stall) AS load
  USING (capture_id, device_id)
WHERE wait_ns >= window_ns * {{ threshold('host_bound', 'idle_ratio') }} OR (
  wait_count >= {{ threshold('host_bound', 'min_count') }}
  AND wait_ns >= running_ns * {{ threshold('host_bound', 'idle_ratio') }}
    * {{ threshold('host_bound', 'running_factor') }}
)
