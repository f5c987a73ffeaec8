-- The texts of the framework's spans.
-- Into: core.texts.
-- Needs: sources.parsed.merging.spans.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT capture_id, text_id, {{ parsed.one_line('spelling') }} AS text, true AS is_utf8
FROM {{ ref('sources.parsed.merging.texts') }}
