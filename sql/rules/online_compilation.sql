-- Calls that compile an op, or look for a compiled one. Only the device's idle time can be saved.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Applies: timeline, npu.
-- Requires: calls.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  totals AS (
    SELECT
      capture_id,
      count(*) AS call_count,
      sum(duration_ns) AS call_ns,
      max(duration_ns) AS longest_ns,
      arg_max(name, (duration_ns, name)) AS name
    FROM {{ ref('core.calls') }} AS api_call
    JOIN (FROM {{ ref('core.call_kinds') }} WHERE role = 'compile') AS kind
      USING (capture_id, call_kind_id)
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  name AS subject,
  least(call_ns, idle_ns) AS at_stake_ns,
  format(
    'The host spent {} in {} that can compile an operator. The longest call, {}, took {}.',
    {{ wording.time('call_ns') }}, {{ wording.counted('call_count', 'API call') }}, name,
    {{ wording.time('longest_ns') }}
  ) AS evidence
FROM totals
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id)
WHERE call_count >= {{ threshold('online_compilation', 'min_count') }}
  OR call_ns >= {{ threshold('online_compilation', 'long_ns') }}
