-- opprof's own traces count from the start of the capture, and say when that was.
-- Grain: one row per such trace.
-- Key: capture_id.
-- Storage: temporary.
-- Needs: raw.parsed_events.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT capture_id, max({{ parsed.id('TRY_CAST(value AS BIGINT)', 2 ** 62) }}) AS origin_ns
FROM {{ ref('sources.parsed.trace.metadata') }}
WHERE name = 'time_origin'
GROUP BY ALL
