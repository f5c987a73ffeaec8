-- The points that devices passed: those of a model's iterations, and those of users' markers.
-- Grain: one row per distinct record.
-- Key: none.
-- Needs: raw.ts_step_point or raw.ts_wide_step_point or raw.aicpu_step_point.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set columns = 'capture_id, device_id, iteration, model_id, task_id, point_id, tick' %}
{% set MODEL_END = 1 %}
WITH
  on_streams AS (
    SELECT {{ columns }}, stream_id & 2047 AS stream_id FROM {{ ref('raw.ts_step_point') }}
    UNION
    SELECT {{ columns }}, stream_id FROM {{ ref('raw.ts_wide_step_point') }}
  ),

  -- The AI CPU marks the models that it schedules. Marks from both would count each run twice.
  records AS (
    FROM on_streams
    UNION ALL BY NAME
    SELECT DISTINCT capture_id, device_id, iteration, model_id, point_id, tick
    FROM {{ ref('raw.aicpu_step_point') }} AS point
    ANTI JOIN (FROM on_streams WHERE point_id <= {{ MODEL_END }}) AS other
      USING (capture_id, device_id, model_id)
    WHERE point_id <= {{ MODEL_END }}
  )

SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  TRY_CAST(model_id AS BIGINT) AS model_id,
  -- The step's number, or the marker's id.
  iteration,
  stream_id::INTEGER AS stream_id,
  task_id::BIGINT AS task_id,
  point_id,
  -- When it was passed.
  {{ ticks.to_ns('record.tick', 'device') }} AS at_ns
FROM records AS record
JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
WHERE {{ ticks.is_plausible('record.tick', 'device') }}
