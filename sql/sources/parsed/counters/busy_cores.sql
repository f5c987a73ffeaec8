-- The kinds of core that each kernel was counted on. The vendor writes 0 for an idle one.
-- Grain: one row per kernel and kind of core.
-- Key: capture_id, task_index, core.
-- Storage: stored.
-- Needs: sources.parsed.counters.names.
SELECT capture_id, task_index, core, device_id, task_kind_id, max(value) AS cycles
FROM (FROM {{ ref('sources.parsed.counters.readings') }} WHERE metric = 'total_cycles' AND value > 0) AS reading
JOIN {{ ref('core.tasks') }} AS task USING (capture_id, task_index)
SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE is_kernel) AS kind USING (capture_id, task_kind_id)
GROUP BY ALL
