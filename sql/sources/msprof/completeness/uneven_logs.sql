-- The devices whose logs have a start or an end without a partner. Most have none.
-- Grain: one row per such device.
-- Key: capture_id, device_id.
-- Storage: temporary.
FROM {{ ref('sources.msprof.metadata.devices') }} AS device
SEMI JOIN (FROM {{ ref('sources.msprof.completeness.log_counts') }} WHERE loose_count > 0) AS counts
  USING (capture_id, device_id)
