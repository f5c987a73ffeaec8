-- What the AI CPU saw of its input. A wait has its times on a clock that nothing anchors, so it is
-- placed by when it was reported.
-- Grain: one row per record from after collection began.
-- Key: capture_id, reading_index.
-- Storage: temporary.
-- Needs: raw.aicpu_pipeline or raw.aicpu_queue_wait.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set GET_NEXT = 1 %}
WITH
  records AS (
    SELECT *, source AS name, false AS is_wait FROM {{ ref('raw.aicpu_pipeline') }}
    UNION ALL BY NAME
    SELECT
      *, CASE node_tag WHEN {{ GET_NEXT }} THEN 'GetNext_dequeue_wait' END AS name, true AS is_wait
    FROM {{ ref('raw.aicpu_queue_wait') }}
  ),

  -- A record that could not be filled in has zeros, and no wait is older than the device's counter.
  judged AS (
    SELECT
      record.*,
      {{ ticks.to_ns('record.tick', 'device') }} AS at_ns,
      CASE
        WHEN begin_us BETWEEN 1 AND end_us AND end_us < {{ 2 ** 53 }}
          THEN end_us - begin_us <= record.tick / device.tick_hz * 1e6
      END IS TRUE AS is_sound
    FROM records AS record
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    WHERE {{ ticks.is_during_collection('record.tick', 'device') }}
  )

SELECT
  capture_id,
  stream_offset // 256 AS reading_index,
  device_id::INTEGER AS device_id,
  is_wait,
  nullif(name, '') AS name,
  nullif(action, '') AS action,
  at_ns,
  CASE WHEN (is_sound OR NOT is_wait) AND item_count < {{ 2 ** 31 }} THEN item_count::BIGINT END
    AS item_count,
  CASE WHEN is_sound THEN (end_us - begin_us) * 1000 END AS wait_ns,
  CASE WHEN is_sound THEN begin_us END AS own_start_us
FROM judged
