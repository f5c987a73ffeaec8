-- The texts that ranges have in common, as the core spells them. A list of tensors keeps the
-- brackets of its shapes.
-- Grain: one row per distinct set of texts.
-- Key: none.
-- Storage: temporary.
{% import 'sources/kineto/macros/events.sql' as events %}
SELECT
  *,
  coalesce(name, '') AS name_text,
  array_to_string([
    replace(shape::VARCHAR, '"', '')[2:-2]
    FOR shape IN TRY_CAST(TRY_CAST(input_shapes AS JSON) AS JSON[])
  ], ';') AS input_shapes_text,
  array_to_string(TRY_CAST(TRY_CAST(input_types AS JSON) AS VARCHAR[]), ';') AS input_types_text,
  call_stack AS call_stack_text
FROM (
  SELECT DISTINCT capture_id, {{ events.RANGE_FACTS | join(', ') }}
  FROM {{ ref('sources.kineto.range_events') }}
)
