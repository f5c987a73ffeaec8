-- Memory that is given back to the driver and taken again while the job runs. A program that only
-- allocates at its start, and frees at its end, is left alone. Only idle time can be saved.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Applies: timeline.
-- Requires: calls.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
{% set ALLOCATION = table('host_activities') | selectattr('activity', 'eq', 'allocation') | first %}
WITH
  kinds AS (
    SELECT capture_id, call_kind_id, name, regexp_matches(name, 'Free|Unmap|Release') AS is_release
    FROM {{ ref('core.call_kinds') }}
    WHERE regexp_full_match(name, {{ ALLOCATION.pattern | literal }})
  ),

  -- From the first release to the last allocation.
  churning AS (
    SELECT capture_id, name, is_release, duration_ns
    FROM {{ ref('core.calls') }} AS api_call
    JOIN kinds USING (capture_id, call_kind_id)
    WINDOW whole AS (PARTITION BY capture_id)
    QUALIFY start_ns BETWEEN min(start_ns) FILTER (is_release) OVER whole
      AND max(start_ns) FILTER (NOT is_release) OVER whole
  ),

  totals AS (
    SELECT
      capture_id,
      count(*) FILTER (is_release) AS release_count,
      count(*) - release_count AS allocation_count,
      sum(duration_ns) AS call_ns,
      arg_max(name, (duration_ns, name)) AS name
    FROM churning
    GROUP BY capture_id
  )

SELECT
  capture_id, device_id,
  least(call_ns, idle_ns) AS at_stake_ns,
  format(
    'The host freed memory {:,} times and allocated it again {:,} times, which took {}. The '
      || 'longest API call was {}.',
    release_count, allocation_count, {{ wording.time('call_ns') }}, name
  ) AS evidence
FROM totals
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id)
WHERE least(release_count, allocation_count) >= {{ threshold('allocator_churn', 'min_count') }}
  AND at_stake_ns >= window_ns * {{ threshold('allocator_churn', 'time_ratio') }}
  AND idle_ns IS NOT NULL
