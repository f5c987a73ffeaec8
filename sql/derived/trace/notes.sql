-- What a trace says of its capture, so that it means the same when it is loaded.
-- Grain: one row per note.
-- Key: capture_id, name.
WITH
  ranks AS (
    SELECT capture_id, rank FROM {{ ref('core.processes') }}
    UNION ALL
    SELECT capture_id, rank FROM {{ ref('core.devices') }}
  )

SELECT capture_id, 'time_origin' AS name, json_object('epoch_ns', origin_ns::VARCHAR) AS args
FROM {{ ref('derived.trace.origins') }}
UNION ALL
SELECT capture_id, 'rank', json_object('name', min(rank)::VARCHAR)
FROM ranks
GROUP BY capture_id
HAVING min(rank) = max(rank)
UNION ALL
SELECT capture_id, 'lacks', json_object('name', string_agg(capability, ' ' ORDER BY capability))
FROM {{ ref('core.capabilities') }}
WHERE capability IN ('lacks_kernels', 'lacks_collectives', 'lacks_copies', 'lacks_host')
GROUP BY capture_id
