-- The names of loaded models. An id that named several is left without one.
-- Grain: one row per model.
-- Key: capture_id, model_id.
-- Needs: raw.graph_id_map.
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
WITH
  models AS (
    SELECT capture_id, model_id::BIGINT AS model_id, min(model_name_hash) AS name_hash
    FROM {{ ref('raw.graph_id_map') }}
    WHERE model_name_hash <> 0
    GROUP BY ALL
    HAVING name_hash = max(model_name_hash)
  )

SELECT
  capture_id,
  model_id,
  -- The name that the framework gave it.
  {{ dictionary.text('models', 'name_hash') }} AS model_name
FROM models
