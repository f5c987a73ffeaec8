-- The memory in use by the process, and by all processes.
-- Into: core.samples.
-- Needs: raw.npu_mem or raw.npu_app_mem.
SELECT
  capture_id, device_id, at_ns, stream_offset AS position,
  CASE WHEN is_whole_device THEN 'device' ELSE 'process' END
    || unnest(['_ddr_memory', '_hbm_memory', '_memory']) AS series,
  unnest([ddr_bytes, hbm_bytes, ddr_bytes::DOUBLE + hbm_bytes]) AS value
FROM {{ ref('sources.msprof.samples.memory_use') }}
