-- The vendor's totals. Its Computing includes the time in which a collective ran too.
-- Into: core.step_totals.
-- Needs: raw.parsed_step_totals.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT
  capture_id,
  coalesce({{ parsed.small_id('device_id') }}, usual_device_id) AS device_id,
  step_id,
  sum(computing_ns - overlapped_ns)::BIGINT AS compute_ns,
  {% for part in 'overlapped', 'exposed', 'free', 'stage', 'bubble', 'preparing' %}
  sum({{ part }}_ns)::BIGINT AS {{ part }}_ns,
  {% endfor %}
FROM {{ parsed.rows('parsed_step_totals') }} AS totals
JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
WHERE totals.overlapped_ns BETWEEN 0 AND computing_ns
  AND totals.exposed_ns >= 0
  AND totals.free_ns >= 0
GROUP BY ALL
