-- The markers and ranges that vLLM and SGLang put around each step.
-- Grain: one row per such marker or range.
-- Key: none.
-- Storage: temporary.
-- Needs: core.markers or core.ranges.
{% import 'macros/markers.sql' as markers %}
WITH
  names AS (
    SELECT capture_id, text_id AS name_id, text AS name
    FROM {{ ref('core.texts') }}
    WHERE {{ markers.is_serving_step('text') }}
  )

SELECT capture_id, 'marker' AS source, name, start_ns, start_ns + duration_ns AS end_ns
FROM {{ ref('core.markers') }}
WHERE {{ markers.is_serving_step('name') }}
UNION ALL
SELECT capture_id, 'torch_op', name, start_ns, end_ns
FROM {{ ref('core.ranges') }} AS torch_range
JOIN names USING (capture_id, name_id)
