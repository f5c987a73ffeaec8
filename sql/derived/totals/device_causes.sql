-- The causes over all of a device's steps.
-- Grain: one row per device whose time is known.
-- Key: capture_id, device_id.
-- Scope: run.
SELECT
  capture_id,
  device_id,
  {% for row in table('causes') %}
  coalesce(sum(duration_ns) FILTER (cause = '{{ row.cause }}'), 0)::BIGINT AS {{ row.cause }}_ns,
  {% endfor %}
  sum(duration_ns)::BIGINT AS whole_ns
FROM {{ ref('derived.totals.causes') }}
GROUP BY ALL
