-- CANN's devices, with the rank that PyTorch's profiler recorded.
-- Into: core.devices.
-- Replaces: sources.msprof.devices.
SELECT device.* REPLACE (coalesce(profile.rank, device.rank) AS rank)
FROM {{ ref('sources.msprof.devices') }} AS device
JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
