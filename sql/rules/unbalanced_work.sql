-- The ranks that keep the others waiting because they have more to do. With experts, that is
-- `unbalanced_experts`.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Scope: run.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
SELECT
  capture_id, device_id,
  extra_work_ns AS at_stake_ns,
  format(
    'Rank {} was {} late in total, because it ran more or larger kernels than the other ranks.',
    device.rank, {{ wording.time('extra_work_ns') }}
  ) AS evidence
FROM {{ ref('derived.communication.lateness') }} AS late
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
WHERE 'experts' NOT IN capabilities
  AND device.rank IS NOT NULL
  AND compared_count >= {{ threshold('slow_rank', 'min_count') }}
  AND extra_work_ns >= compared_ns * {{ threshold('slow_rank', 'delay_ratio') }}
