-- The collective that each op of `communication.json` or `analysis.db` is.
-- Grain: one row per collective that such a file lists.
-- Key: capture_id, collective_index.
-- Needs: raw.parsed_collective_times.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT DISTINCT ON (capture_id, collective_index) listed.*, collective_index
FROM {{ ref('sources.parsed.tables.collectives') }} AS listed
JOIN {{ ref('core.collectives') }} AS op USING (capture_id, name)
WHERE abs(listed.start_ns - op.start_ns) <= {{ parsed.COMMUNICATION_SLACK_NS }}
ORDER BY capture_id, collective_index, abs(listed.start_ns - op.start_ns), row_index
