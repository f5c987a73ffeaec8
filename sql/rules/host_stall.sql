-- Long waits for the next launch, and what the host did in the longest.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Requires: timeline, work, launches.
{% import 'macros/idle.sql' as idle %}
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  stalls AS MATERIALIZED (
    FROM {{ ref('derived.timeline.launch_waits') }} WHERE is_stall
  ),

  longest AS MATERIALIZED (
    SELECT
      *,
      count(*) OVER same_device AS stall_count,
      sum(duration_ns) OVER same_device AS stall_ns
    FROM stalls
    WINDOW same_device AS (PARTITION BY capture_id, device_id)
    QUALIFY row_number() OVER (same_device ORDER BY duration_ns DESC, start_ns) = 1
  ),

  host_activity AS (
    {{ idle.host_activity('longest') }}
  )

SELECT
  capture_id, device_id,
  stall_ns AS at_stake_ns,
  format(
    '{} took {} of the time. The longest lasted {}, from {} into the capture{}{}.',
    {{ wording.counted('stall_count', 'stall') }}, {{ wording.percent('stall_ns / window_ns') }},
    {{ wording.time('duration_ns') }}, {{ wording.time('start_ns - origin_ns') }},
    CASE
      WHEN host_call IS NOT NULL THEN ', mostly in ' || host_call
      WHEN 'gpu' IN capabilities THEN ', mostly not in any one call into the runtime'
      WHEN 'calls' IN capabilities THEN ', mostly not in any one CANN call'
      ELSE ''
    END,
    coalesce(', within ' || host_range, '')
  ) AS evidence
FROM longest
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
LEFT JOIN host_activity USING (capture_id, device_id, start_ns)
WHERE stall_ns >= window_ns * {{ threshold('host_stall', 'idle_ratio') }}
  OR duration_ns >= {{ threshold('host_stall', 'long_ns') }}
