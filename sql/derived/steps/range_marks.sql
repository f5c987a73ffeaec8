-- The ranges that can be steps: the profiler's own, and those that `--step-marker` names.
-- Grain: one row per such range.
-- Key: capture_id, source, range_index.
-- Storage: temporary.
-- Needs: core.ranges.
{% import 'macros/markers.sql' as markers %}
WITH
  names AS (
    SELECT
      capture_id, text_id AS name_id, text AS name, 'profiler_step' AS source,
      regexp_extract(text, '\d+$')::BIGINT AS step_id
    FROM {{ ref('core.texts') }}
    WHERE starts_with(text, 'ProfilerStep#') AND regexp_full_match(text, 'ProfilerStep#\d{1,18}')
    UNION ALL
    SELECT capture_id, text_id, text, 'torch_op', NULL
    FROM {{ ref('core.texts') }} AS texts
    JOIN {{ ref('derived.steps.patterns') }} AS patterns USING (capture_id)
    WHERE {{ markers.matches('text', 'pattern') }}
  )

SELECT capture_id, range_index, source, name, step_id, start_ns, end_ns
FROM {{ ref('core.ranges') }} AS torch_range
JOIN names USING (capture_id, name_id)
