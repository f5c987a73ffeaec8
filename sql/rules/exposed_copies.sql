-- Copies that nothing else runs beside.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Applies: timeline.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  directions AS (
    SELECT
      capture_id, device_id, copy_direction, sum(transfer_count) AS copy_count,
      sum(duration_ns) AS direction_ns
    FROM {{ ref('derived.totals.copies') }}
    WHERE copy_direction IS NOT NULL
    GROUP BY capture_id, device_id, copy_direction
    QUALIFY row_number() OVER (
      PARTITION BY capture_id, device_id ORDER BY direction_ns DESC, copy_direction
    ) = 1
  )

SELECT
  capture_id, device_id,
  copy_ns AS at_stake_ns,
  format(
    'For {} of the time, the device ran only memory copies.',
    {{ wording.percent('copy_ns / window_ns') }}
  ) || coalesce(format(
    ' {} from {} took {}.', {{ wording.counted('copy_count', 'copy', 'copies') }}, copy_direction,
    {{ wording.time('direction_ns') }}
  ), '') AS evidence
FROM {{ ref('derived.totals.devices') }} AS device
LEFT JOIN directions USING (capture_id, device_id)
WHERE copy_ns >= nullif(window_ns, 0) * {{ threshold('exposed_copies', 'time_ratio') }}
