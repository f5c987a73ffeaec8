-- When the cores' frequency is unknown: from the last reading before lost ones to the first after.
-- Grain: one row per loss.
-- Key: none.
-- Needs: sources.msprof.quality.losses.
{% import 'sources/msprof/macros/losses.sql' as losses %}
SELECT
  capture_id,
  device_id,
  coalesce(max(tick) FILTER (reading.stream_offset < loss.stream_offset), 0) AS after_tick,
  min(tick) FILTER (reading.stream_offset >= loss.stream_offset) AS until_tick
FROM {{ losses.of(['lpmFreqConv', 'lpmInfoConv']) }} AS loss
LEFT JOIN (
  FROM {{ ref('sources.msprof.samples.logged_readings') }} WHERE series = 'core_frequency'
) AS reading
  USING (capture_id, device_id, kind)
GROUP BY capture_id, device_id, kind, loss.stream_offset
