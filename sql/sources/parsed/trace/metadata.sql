-- The events that name processes and lanes, and the origin of the times.
-- Grain: one row per such event.
-- Key: none.
-- Storage: temporary.
-- Needs: raw.parsed_events.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT capture_id, row_index, name, pid, tid, value
FROM {{ parsed.rows('parsed_events', is_framework=true) }} AS event
WHERE phase = 'M'
