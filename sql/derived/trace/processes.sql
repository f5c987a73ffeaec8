-- CANN's processes in the trace: those with spans, and those with counters.
-- Grain: one row per process.
-- Key: capture_id, pid.
SELECT capture_id, pid FROM {{ ref('derived.trace.lanes') }}
UNION
SELECT capture_id, pid FROM {{ ref('derived.trace.counter_points') }}
