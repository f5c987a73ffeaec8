-- The streams whose tasks were recorded into a graph. Their ids are reused once it is destroyed.
-- Grain: one row per batch of such a stream.
-- Key: capture_id, device_id, stream_id, batch_id.
-- Needs: raw.capture_stream_info.
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% set CREATED = 0 %}
WITH
  created AS (
    FROM {{ ref('raw.capture_stream_info') }} WHERE status = {{ CREATED }}
  ),

  batched AS (
    {{ ids.batched('created', ref('sources.msprof.host.host_batches')) }}
  )

SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  stream_id::INTEGER AS stream_id,
  batch_id,
  -- The graph; NULL if the records name several.
  CASE WHEN min(model_id) = max(model_id) THEN min(model_id) END::BIGINT AS model_id
FROM batched
GROUP BY ALL
