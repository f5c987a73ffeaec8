-- The peak of each series of memory that both sides have, on any device, over the whole capture.
-- Grain: one row per series.
SELECT
  series,
  {% for side in ('base', 'new') %}
  round(max(value) FILTER (side = '{{ side }}'))::BIGINT AS {{ side }}_bytes,
  {% endfor %}
  round(100 * (new_bytes - base_bytes) / nullif(base_bytes, 0), 6) + 0 AS change_percent
FROM {{ ref('v1.device.samples') }} AS reading
SEMI JOIN {{ ref('commands.diff.units') }} AS chosen USING (side, device_key)
WHERE ends_with(series, '_memory') AND series <> 'component_memory'
GROUP BY series
HAVING base_bytes + new_bytes > 0
ORDER BY series
