-- The framework's spans, from the best file that has them. A dequeue is named after its work.
-- Grain: one row per span.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.sqlite_pytorch_api or raw.parsed_events.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
WITH
  spans AS (
    {{ parsed.best_of(['sqlite.spans', 'trace.spans']) }}
  )

SELECT
  * REPLACE (
    CASE
      WHEN ends_with(category, 'queue') THEN nullif(regexp_replace(name, '^(En|De)queue@?', ''), '')
      ELSE name
    END AS name
  )
FROM spans
WHERE thread_id BETWEEN 0 AND {{ 2 ** 30 - 1 }}
