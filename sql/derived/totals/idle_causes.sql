-- The idle time of each step, added up by its cause.
-- Grain: one row per device, step and cause.
-- Key: capture_id, device_id, step_index, cause.
-- Storage: stored.
-- Needs: core.tasks.
SELECT capture_id, device_id, step_index, cause, sum(duration_ns)::BIGINT AS duration_ns
FROM {{ ref('derived.timeline.idle_stretches') }}
GROUP BY ALL
