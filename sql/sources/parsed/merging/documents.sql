-- The profiler's settings, as far as they came along.
-- Grain: one row per capture that has any.
-- Key: capture_id.
-- Needs: raw.parsed_documents.
SELECT
  capture_id,
  {% for name in ('info', 'metadata') %}
  arg_max(content, length(content)) FILTER (name = '{{ name }}') AS {{ name }},
  {% endfor %}
FROM {{ ref('raw.parsed_documents') }} AS document
ANTI JOIN {{ ref('raw.torch_metadata') }} AS better USING (capture_id)
GROUP BY capture_id
