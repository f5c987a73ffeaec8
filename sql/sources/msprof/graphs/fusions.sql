-- The ops that a graph's compiler made out of several.
-- Grain: one row per fusion_op_info record.
-- Key: capture_id, stream_offset.
-- Storage: stored.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'macros/intervals.sql' as intervals %}
{% import 'macros/lookup.sql' as lookup %}
WITH
  model_calls AS (
    FROM {{ ref('sources.msprof.host.launch_scopes') }} WHERE level = {{ codes.MODEL_LEVEL }}
  ),

  models AS (
    SELECT point.capture_id, point.stream_offset, TRY_CAST(enclosing.item_id AS BIGINT) AS model_id
    {{ intervals.from_enclosed(ref('raw.fusion_op_info'), 'model_calls') }}
  ),

  originals AS (
    SELECT capture_id, stream_offset, string_agg(name, ';' ORDER BY slot) AS original_ops
    FROM (
      SELECT *, {{ lookup.text('item', 'op_name_hash') }} AS name
      FROM {{ ref('raw.fusion_op_info_item') }} AS item
    )
    GROUP BY ALL
  )

SELECT
  capture_id,
  stream_offset,
  models.model_id,
  -- The name of the op that resulted.
  {{ lookup.text('record', 'op_name_hash') }} AS name,
  -- The ops that it replaced, with semicolons between.
  originals.original_ops,
  record.* LIKE '%bytes'
FROM {{ ref('raw.fusion_op_info') }} AS record
LEFT JOIN models USING (capture_id, stream_offset)
LEFT JOIN originals USING (capture_id, stream_offset)
