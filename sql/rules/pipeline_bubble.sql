-- The time in which a stage of a pipeline only waits for another.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Scope: run.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
SELECT
  capture_id, device_id,
  pipeline_bubble_ns AS at_stake_ns,
  format(
    '{} spends {} of its time waiting for other stages. It spends {} of {} in {}.{}',
    stage_name, {{ wording.percent('pipeline_bubble_ns / whole_ns') }}, {{ wording.time('op_ns') }},
    {{ wording.time('whole_ns') }}, op, waiting
  ) AS evidence
FROM {{ ref('derived.totals.device_causes') }} AS causes
JOIN {{ ref('derived.communication.stages') }} AS stage USING (capture_id, device_id)
JOIN (FROM {{ ref('derived.communication.holdups') }} WHERE spans_stages) AS holdup
  USING (capture_id, device_id)
WHERE pipeline_bubble_ns >= whole_ns * {{ threshold('pipeline_bubble', 'time_ratio') }}
