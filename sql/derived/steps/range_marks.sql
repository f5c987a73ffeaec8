-- The ranges that can be steps: the profiler's own, and those that `--step-marker` names.
-- Grain: one row per such range.
-- Key: capture_id, source, range_index.
-- Storage: stored.
{% import 'macros/steps.sql' as steps %}
WITH
  names AS (
    SELECT
      capture_id, text_id AS name_id, text AS name, 'profiler_step' AS source,
      regexp_extract(text, '\d+$')::BIGINT AS step_id
    FROM {{ ref('raw.torch_texts') }}
    WHERE starts_with(text, 'ProfilerStep#') AND regexp_full_match(text, 'ProfilerStep#\d{1,18}')
    UNION ALL
    SELECT capture_id, text_id, text, 'torch_op', NULL
    FROM {{ ref('raw.torch_texts') }} AS texts
    JOIN {{ ref('raw.captures') }} AS capture USING (capture_id)
    WHERE {{ steps.is_marker('text', "(options ->> 'step_marker')") }}
  )

SELECT capture_id, range_index, source, name, step_id, start_ns, end_ns
FROM {{ ref('sources.torch_npu.ranges.ranges') }} AS torch_range
JOIN names USING (capture_id, name_id)
