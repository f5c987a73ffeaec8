-- The texts of the framework's spans, as the file spells them.
-- Grain: one row per text.
-- Key: capture_id, text_id.
-- Storage: temporary.
-- Needs: sources.parsed.merging.spans.
{% import 'sources/parsed/macros/facts.sql' as facts %}
WITH
  spelled AS (
    {% for column in facts.SPAN_TEXTS %}
    {{ 'UNION\n    ' if not loop.first -}}
    SELECT DISTINCT capture_id, {{ column }} AS spelling
    FROM {{ ref('sources.parsed.merging.spans') }}
    {% endfor %}
  )

SELECT
  *,
  CASE
    WHEN spelling = '' THEN 0
    ELSE row_number() OVER (PARTITION BY capture_id ORDER BY spelling)
  END::INTEGER AS text_id
FROM spelled
WHERE spelling IS NOT NULL
