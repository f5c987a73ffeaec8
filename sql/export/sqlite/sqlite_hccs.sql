-- HCCS traffic, in bytes a second.
-- Grain: one row per sample.
-- Key: none.
-- Storage: temporary.
SELECT
  device_id AS deviceId,
  at_ns AS timestampNs,
  round(sent_gb_per_s * 1e9) AS txThroughput,
  round(received_gb_per_s * 1e9) AS rxThroughput
FROM {{ ref('model.hccs_rates') }}
ORDER BY device_id, at_ns
