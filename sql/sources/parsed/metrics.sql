-- The counters, as the vendor has worked them out and rounded them.
-- Into: core.metrics.
-- Storage: view.
-- Needs: sources.parsed.counters.busy_cores.
SELECT capture_id, task_index, device_id, task_kind_id, core, metric, value, unit
FROM {{ ref('sources.parsed.counters.readings') }} AS reading
JOIN {{ ref('sources.parsed.counters.busy_cores') }} AS busy USING (capture_id, task_index, core)
