-- The launches of MC2 kernels that have a trace.
-- Grain: one row per such launch.
-- Key: capture_id, launch_number.
-- Storage: temporary.
SELECT capture_id, launch_number, tick_khz
FROM {{ ref('sources.msprof_op.trace.traced_launches') }}
WHERE communication = 'MC2'
