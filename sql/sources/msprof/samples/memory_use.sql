-- The memory that the process, and all processes together, use on a device.
-- Grain: one row per sample.
-- Key: none.
-- Needs: raw.npu_mem or raw.npu_app_mem.
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  records AS (
    SELECT *, 0 AS stream FROM {{ ref('raw.npu_app_mem') }}
    UNION ALL
    SELECT *, 1 FROM {{ ref('raw.npu_mem') }}
  )

SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  stream_offset,
  -- Whether it counts the whole device, and not only the process.
  event = 1 AS is_whole_device,
  -- When it was taken.
  TRY_CAST(
    anchor_ns + CASE WHEN has_long_times THEN long_elapsed_us ELSE elapsed_us END::HUGEINT * 1000
    AS BIGINT
  ) AS at_ns,
  TRY_CAST(ddr_bytes AS BIGINT) AS ddr_bytes,
  TRY_CAST(hbm_bytes AS BIGINT) AS hbm_bytes
FROM {{ sampling.unwrapped('records', 'stream') }} AS record
JOIN {{ ref('sources.msprof.samples.sample_clocks') }} AS clock USING (capture_id, device_id)
WHERE event <= 1 AND at_ns BETWEEN first_ns AND last_ns
