-- What places a device's samples in time. Each kind of sample has its own clock.
-- Grain: one row per device folder.
-- Key: capture_id, device_id.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
SELECT
  capture_id,
  device_id,
  device.anchor_ns,
  device.anchor_tick,
  device.tick_hz,
  -- The device's monotonic clock at the anchor instant.
  TRY_CAST(folder.dev_start ->> '$.clock_monotonic_raw' AS BIGINT) AS anchor_monotonic_ns,
  -- Whether memory samples have a time of 64 bits, and not of 32.
  coalesce((folder.info ->> '$.version') = '2.0', false) AS has_long_times,
  -- Samples before this are from before collection began.
  device.start_ns AS first_ns,
  -- Samples after this are garbage.
  device.start_ns + {{ sampling.MOST_NS }} AS last_ns
FROM {{ ref('sources.msprof.metadata.devices') }} AS device
JOIN {{ ref('raw.folder_metadata') }} AS folder USING (capture_id, device_id)
