-- The named stretches of a program's own time.
-- Grain: one row per range.
-- Key: none.
SELECT capture_id, thread_id, message AS name, start_ns, start_ns + duration_ns AS end_ns
FROM {{ ref('model.markers') }}
