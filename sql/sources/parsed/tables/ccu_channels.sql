-- The rows of `ccu_channel.csv`, with delays for its bandwidths. It does not name the die.
-- Grain: one row per reading of a channel.
-- Key: capture_id, position.
-- Needs: raw.parsed_ccu_channels.
{% import 'macros/ccu.sql' as ccu %}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT
  capture_id,
  {{ parsed.device() }} AS device_id,
  NULL::INTEGER AS die_id,
  channel_id::INTEGER AS channel_id,
  row_index AS position,
  {% for delay, rate in (('mean', 'mean'), ('min', 'max'), ('max', 'min')) %}
  CASE
    WHEN {{ rate }}_mb_per_s BETWEEN 0.001 AND 1e12
      THEN {{ ccu.PACKET_MB_NS }} / {{ rate }}_mb_per_s
  END AS {{ delay }}_ns,
  {% endfor %}
  at_ns
FROM {{ parsed.rows('parsed_ccu_channels') }} AS reading
JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
WHERE at_ns BETWEEN 0 AND {{ 2 ** 62 }} AND channel_id BETWEEN 0 AND 65535
