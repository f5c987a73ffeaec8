-- The captures that MindSpore's profiler made. Its files have the names of PyTorch's.
-- Grain: one row per such capture.
-- Key: capture_id.
-- Storage: temporary.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
WITH
  signs AS (
    SELECT capture_id FROM {{ ref('sources.parsed.trace.processes') }} WHERE name = 'MindSpore'
    UNION
    SELECT capture_id
    FROM {{ ref('sources.parsed.merging.documents') }}
    WHERE json_exists(info, '$.ms_version')
    UNION
    SELECT capture_id
    FROM {{ ref('raw.parsed_ops') }}
    WHERE regexp_matches(name, '{{ parsed.MINDSPORE_LAUNCH }}')
    UNION
    SELECT capture_id FROM {{ ref('raw.parsed_memory_records') }} WHERE component = 'MindSpore'
    UNION
    SELECT capture_id
    FROM {{ ref('core.captures') }}
    WHERE regexp_matches(path, '_ascend_ms(/ASCEND_PROFILER_OUTPUT(/[^/]+)?)?$')
  )

SELECT capture_id, true AS is_mindspore FROM signs
