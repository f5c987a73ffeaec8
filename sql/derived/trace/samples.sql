-- The samples as the vendor's files have them. A setting is given again where the capture ends.
-- Grain: one row per point.
-- Key: none.
{% import 'macros/series.sql' as series %}
WITH
  samples AS NOT MATERIALIZED (
    SELECT capture_id, device_id, series, component, at_ns, value, interval_ns
    FROM {{ ref('core.samples') }}
  )

FROM samples
UNION ALL
SELECT capture_id, device_id, series, component, end_ns, arg_max(value, at_ns), NULL
FROM samples
JOIN {{ ref('core.devices') }} AS device USING (capture_id, device_id)
WHERE series IN {{ series.of_shape(['setting']) }}
GROUP BY ALL
HAVING end_ns > max(at_ns)
