-- Long waits for the next launch. The advice is for what the host did in most of their time.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Applies: timeline.
-- Requires: work, launches.
{% import 'macros/idle.sql' as idle %}
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
{% set MOST_STALLS = 100 %}
WITH
  stalls AS MATERIALIZED (
    SELECT
      *,
      count(*) OVER same_device AS stall_count,
      sum(duration_ns) OVER same_device AS stall_ns,
      row_number() OVER (same_device ORDER BY duration_ns DESC, start_ns) AS place
    FROM {{ ref('derived.timeline.launch_waits') }}
    WHERE is_stall
    WINDOW same_device AS (PARTITION BY capture_id, device_id)
    QUALIFY place <= {{ MOST_STALLS }}
  ),

  host_activity AS (
    {{ idle.host_activity('stalls') }}
  ),

  explained AS (
    SELECT
      *,
      activity IS NOT NULL AND sum(duration_ns) OVER (PARTITION BY capture_id, device_id, activity)
        > sum(duration_ns) OVER (PARTITION BY capture_id, device_id) / 2 AS is_main
    FROM stalls
    LEFT JOIN host_activity USING (capture_id, device_id, start_ns)
  ),

  examples AS (
    FROM explained
    QUALIFY row_number() OVER (PARTITION BY capture_id, device_id ORDER BY is_main DESC, place) = 1
  ),

  longest AS (
    SELECT capture_id, device_id, duration_ns AS longest_ns FROM stalls WHERE place = 1
  )

SELECT
  capture_id, device_id,
  CASE WHEN is_main THEN activity WHEN coalesce(host_call, host_range) IS NULL THEN 'unseen' END
    AS variant,
  stall_ns AS at_stake_ns,
  format(
    '{} took {} of the time. {} started {} into the capture and lasted {}.{}{}',
    {{ wording.counted('stall_count', 'host stall') }},
    {{ wording.percent('stall_ns / window_ns') }},
    CASE place WHEN 1 THEN 'The longest stall' ELSE 'A typical stall' END,
    {{ wording.time('start_ns - origin_ns') }}, {{ wording.time('duration_ns') }},
    CASE
      WHEN host_call IS NOT NULL THEN ' The host spent most of this stall in ' || host_call || '.'
      WHEN 'gpu' IN capabilities THEN ' No single runtime API call covers most of this stall.'
      WHEN 'calls' IN capabilities THEN ' No single CANN API call covers most of this stall.'
      ELSE ''
    END,
    coalesce(' The stall occurred within ' || host_range || '.', '')
  ) || {{ wording.host_load('load') }} AS evidence
FROM examples
JOIN longest USING (capture_id, device_id)
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
LEFT JOIN (FROM {{ ref('derived.totals.host_loads') }} WHERE is_stall) AS load
  USING (capture_id, device_id)
WHERE stall_ns >= window_ns * {{ threshold('host_stall', 'idle_ratio') }}
  OR longest_ns >= {{ threshold('host_stall', 'long_ns') }}
