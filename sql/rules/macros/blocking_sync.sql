-- Calls that wait until the device has run dry, so that it then waits for the next launch. One at
-- the end of each step is normal. Without a sync, the host could have gained the time spent in it.
WITH
  syncs AS (
    FROM {{ ref('sources.msprof.host.sync_and_compile_calls') }} WHERE NOT is_compiling
  ),

  drained AS (
    SELECT
      gap.capture_id, gap.device_id, sync.name,
      least(gap.duration_ns, sync.end_ns - sync.start_ns) AS duration_ns
    FROM launch_waits AS gap
    ASOF JOIN syncs AS sync ON gap.capture_id = sync.capture_id AND gap.start_ns > sync.start_ns
    WHERE sync.end_ns + gap.lag_ns <= gap.end_ns
      AND sync.end_ns + greatest(gap.lag_ns, 0) >= gap.start_ns
  ),

  by_name AS (
    SELECT {{ DEVICE }}, name, count(*) AS sync_count, sum(duration_ns) AS drained_ns
    FROM drained
    GROUP BY ALL
  ),

  totals AS (
    SELECT
      {{ DEVICE }},
      sum(sync_count) AS sync_count,
      sum(drained_ns) AS drained_ns,
      arg_max(name, (drained_ns, name)) AS name
    FROM by_name
    GROUP BY ALL
  )

SELECT
  {{ DEVICE }},
  name AS subject,
  drained_ns AS at_stake_ns,
  format(
    'The host waited for the device to finish {:,} times in {}, most of all in {}. That left '
      || 'the device idle for {}.',
    sync_count::BIGINT, {{ counted('kernel_count', 'kernel') }}, name, {{ time('drained_ns') }}
  ) AS evidence
FROM totals
JOIN devices USING ({{ DEVICE }})
WHERE sync_count >= {{ threshold('least_count') }}
  AND drained_ns >= running_ns * {{ threshold('idle_ratio') }}
  AND (
    sync_count >= kernel_count * {{ threshold('per_kernel') }}
    OR sync_count >= nullif(step_count, 0) * {{ threshold('per_step') }}
  )
UNION ALL BY NAME
{{ lacking(['timeline', 'work', 'calls', 'launches']) }}
