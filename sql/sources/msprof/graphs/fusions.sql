-- The ops that a graph's compiler made out of several.
-- Grain: one row per fusion_op_info record.
-- Key: capture_id, stream_offset.
-- Storage: stored.
-- Needs: raw.fusion_op_info.
{% import 'sources/msprof/macros/calls.sql' as calls %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
WITH
  model_calls AS (
    FROM {{ ref('sources.msprof.host.launch_scopes') }} WHERE level = {{ codes.MODEL_LEVEL }}
  ),

  models AS (
    SELECT capture_id, stream_offset, TRY_CAST(call_item_id AS BIGINT) AS model_id
    FROM ({{ calls.enclosed(ref('raw.fusion_op_info'), 'model_calls') }})
  ),

  originals AS (
    SELECT capture_id, stream_offset, string_agg(name, ';' ORDER BY slot) AS original_ops
    FROM (
      SELECT *, {{ dictionary.text('item', 'op_name_hash') }} AS name
      FROM {{ ref('raw.fusion_op_info_item') }} AS item
    )
    GROUP BY ALL
  )

SELECT
  capture_id,
  stream_offset,
  models.model_id,
  -- The name of the op that resulted.
  {{ dictionary.text('record', 'op_name_hash') }} AS name,
  -- The ops that it replaced, with semicolons between.
  originals.original_ops,
  record.* LIKE '%bytes'
FROM {{ ref('raw.fusion_op_info') }} AS record
LEFT JOIN models USING (capture_id, stream_offset)
LEFT JOIN originals USING (capture_id, stream_offset)
