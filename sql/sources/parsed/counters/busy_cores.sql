-- The kinds of core that each kernel was counted on. The vendor writes 0 for an idle one, and
-- does not notice a count that cannot be right.
-- Grain: one row per kernel and kind of core.
-- Key: capture_id, task_index, core.
-- Storage: stored.
-- Needs: sources.parsed.counters.names.
{% import 'sources/msprof/macros/counters.sql' as counters %}
SELECT capture_id, task_index, core, device_id, task_kind_id, max(value) AS cycles
FROM (
  FROM {{ ref('sources.parsed.counters.readings') }} WHERE metric = 'total_cycles' AND value > 0
) AS reading
JOIN {{ ref('core.tasks') }} AS task USING (capture_id, task_index)
SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE is_kernel) AS kind
  USING (capture_id, task_kind_id)
WHERE value <= {{ counters.most_cycles('duration_ns') }}
GROUP BY ALL
