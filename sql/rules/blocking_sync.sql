-- Calls that wait until the device has run dry, so that it then waits for the next launch. One at
-- the end of each step is normal. Without a sync, the host could have gained the time spent in it.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Applies: timeline.
-- Requires: work, calls, launches.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  syncs AS (
    SELECT capture_id, name, start_ns, duration_ns, start_ns + duration_ns AS end_ns
    FROM {{ ref('core.calls') }} AS api_call
    JOIN (FROM {{ ref('core.call_kinds') }} WHERE role = 'synchronize') AS kind
      USING (capture_id, call_kind_id)
  ),

  drained AS (
    SELECT
      gap.capture_id, gap.device_id, sync.name,
      least(gap.duration_ns, sync.duration_ns) AS duration_ns
    FROM {{ ref('derived.timeline.launch_waits') }} AS gap
    ASOF JOIN syncs AS sync ON gap.capture_id = sync.capture_id AND gap.start_ns > sync.start_ns
    WHERE sync.end_ns + gap.lag_ns <= gap.end_ns
      AND sync.end_ns + greatest(gap.lag_ns, 0) >= gap.start_ns
  ),

  by_name AS (
    SELECT capture_id, device_id, name, count(*) AS sync_count, sum(duration_ns) AS drained_ns
    FROM drained
    GROUP BY ALL
  ),

  totals AS (
    SELECT
      capture_id, device_id,
      sum(sync_count) AS sync_count,
      sum(drained_ns) AS drained_ns,
      arg_max(name, (drained_ns, name)) AS name
    FROM by_name
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  name AS subject,
  drained_ns AS at_stake_ns,
  format(
    'The host waited for the device to finish {:,} times while {} ran. This left the device '
      || 'idle for {}. {} caused the most idle time.',
    sync_count::BIGINT, {{ wording.counted('kernel_count', 'kernel') }},
    {{ wording.time('drained_ns') }}, name
  ) AS evidence
FROM totals
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
WHERE sync_count >= {{ threshold('blocking_sync', 'min_count') }}
  AND drained_ns >= running_ns * {{ threshold('blocking_sync', 'idle_ratio') }}
  AND (
    sync_count >= kernel_count * {{ threshold('blocking_sync', 'per_kernel') }}
    OR sync_count >= nullif(step_count, 0) * {{ threshold('blocking_sync', 'per_step') }}
  )
