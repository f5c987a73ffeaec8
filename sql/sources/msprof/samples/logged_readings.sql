-- Core frequency and voltages as they were logged, which reaches back before the capture.
-- Grain: one row per logged reading.
-- Key: none.
-- Needs: raw.lpm_freq or raw.lpm_info.
{% set columns = 'capture_id, device_id, item.stream_offset, item.slot, item.tick, item.value' %}
SELECT
  {{ columns }},
  -- The stream that it is in.
  'lpmFreqConv' AS kind,
  -- What was measured.
  'core_frequency' AS series
FROM {{ ref('raw.lpm_freq_item') }} AS item
UNION ALL
SELECT
  {{ columns }},
  'lpmInfoConv',
  ['core_frequency', 'core_voltage', 'bus_voltage'][record.kind::BIGINT + 1]
FROM {{ ref('raw.lpm_info_item') }} AS item
JOIN {{ ref('raw.lpm_info') }} AS record USING (capture_id, device_id, stream_offset)
WHERE record.kind <= 2
