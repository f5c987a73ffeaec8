-- What PyTorch's profiler adds to CANN's.
-- Into: core.capabilities.
SELECT capture_id, 'framework' AS capability FROM {{ ref('sources.torch_npu.metadata.profiles') }}
