-- What was collected.
-- Into: core.capabilities.
SELECT capture_id, unnest(['timeline', 'framework', 'gpu']) AS capability
FROM {{ ref('sources.kineto.recordings') }}
UNION ALL
SELECT DISTINCT capture_id, 'calls' FROM {{ ref('core.call_kinds') }}
