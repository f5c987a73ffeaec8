-- The samples that the trace draws. A setting is given again where the capture ends.
-- Grain: one row per point.
-- Key: none.
{% set drawn = table('series') | selectattr('process') | list %}
{% set settings = drawn | selectattr('shape', 'eq', 'setting') %}
WITH
  samples AS NOT MATERIALIZED (
    SELECT capture_id, device_id, series, component, at_ns, value FROM {{ ref('core.samples') }}
  )

FROM samples
WHERE series IN {{ drawn | map(attribute='series') | list }}
UNION ALL
SELECT capture_id, device_id, series, component, end_ns, arg_max(value, at_ns)
FROM samples
JOIN {{ ref('core.devices') }} AS device USING (capture_id, device_id)
WHERE series IN {{ settings | map(attribute='series') | list }}
GROUP BY ALL
HAVING end_ns > max(at_ns)
