-- The readings of the collective units' channels.
-- Grain: one row per reading of a channel, from after collection began.
-- Key: capture_id, die_id, position.
-- Storage: temporary.
-- Needs: raw.ccu0_stat or raw.ccu1_stat.
{% import 'macros/ccu.sql' as ccu %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
WITH
  records AS (
    {% for die in ccu.DIES %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT *, {{ die }} AS die_id FROM {{ ref('raw.ccu' ~ die ~ '_stat') }}
    {% endfor %}
  )

SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  die_id,
  channel_id::INTEGER AS channel_id,
  stream_offset AS position,
  {{ ticks.to_ns('record.tick', 'device') }} AS at_ns,
  {% for which in ('mean', 'min', 'max') %}
  nullif(nullif({{ which }}_ticks, 0), {{ codes.NONE }}) * (1e9 / tick_hz) AS {{ which }}_ns,
  {% endfor %}
  CASE WHEN mean_ns IS NOT NULL THEN mean_ticks::BIGINT END AS mean_cycles
FROM records AS record
JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
WHERE {{ ticks.is_during_collection('record.tick', 'device') }}
