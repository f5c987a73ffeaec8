-- Idle time whose cause the capture does not show.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Scope: run.
-- Applies: timeline.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
SELECT
  capture_id, device_id,
  unexplained_ns AS at_stake_ns,
  format(
    'No kernel or communication operator ran for {} of the time. The cause is unknown, because {}.',
    {{ wording.percent('unexplained_ns / whole_ns') }},
    CASE
      WHEN 'lacks_host' IN capabilities THEN 'the loaded files contain no launches'
      ELSE 'the launches after these idle gaps were not recorded'
    END
  ) AS evidence
FROM {{ ref('derived.totals.device_causes') }} AS causes
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
WHERE unexplained_ns >= whole_ns * {{ threshold('unexplained_idle', 'idle_ratio') }}
