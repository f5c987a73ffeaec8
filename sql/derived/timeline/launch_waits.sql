-- The gaps in which a device waited for the host's next launch.
-- Grain: one row per such gap.
-- Key: capture_id, device_id, start_ns.
SELECT capture_id, device_id, start_ns, end_ns, duration_ns, next_index, lag_ns, is_stall
FROM {{ ref('derived.timeline.idle_gaps') }}
WHERE cause = 'late_launch'
