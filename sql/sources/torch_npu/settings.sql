-- `profiler_info.json` and `profiler_metadata.json`.
-- Into: core.settings.
-- Storage: view.
SELECT capture_id, info, metadata FROM {{ ref('raw.torch_metadata') }}
