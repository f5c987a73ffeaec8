-- The phases of fused ops' turns. Each ends where the next begins.
-- Into: core.turn_phases.
-- Needs: raw.aicpu_communication_turn or raw.aicpu_compute_turn.
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
WITH
  phases AS (
    {% for row in table('turn_phases') %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT
      capture_id, device_id, stream_word, task_word, turn, size_bytes,
      stream_offset // 256 * 8 + {{ loop.index0 }} AS phase_index, '{{ row.phase }}' AS phase,
      {{ row.begins }}_tick AS from_tick, {{ row.ends }}_tick AS until_tick
    FROM {{ ref('raw.aicpu_' ~ row.side ~ '_turn') }}
    {% endfor %}
  ),

  timed AS (
    SELECT
      record.*,
      {{ ids.decoded('record', 'device') }},
      -- On a 950 the two words are one number.
      CASE WHEN device.scheduler = 'wide_stars' THEN task_word::BIGINT << 16 | stream_word END
        AS wide_id,
      {{ ticks.to_ns('from_tick', 'device') }} AS start_ns,
      {{ ticks.to_ns('until_tick', 'device') }} AS end_ns
    FROM phases AS record
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    WHERE {{ ticks.is_during_collection('from_tick', 'device') }}
      AND until_tick BETWEEN from_tick AND device.last_tick
  )

SELECT
  timed.capture_id, phase_index, timed.device_id, turn, phase, start_ns,
  CASE WHEN wide_id IS NULL THEN timed.stream_id ELSE wide.stream_id END AS stream_id,
  coalesce(wide_id, timed.task_id) AS task_id,
  end_ns - start_ns AS duration_ns,
  TRY_CAST(nullif(size_bytes, 0) AS BIGINT) AS size_bytes
FROM timed
LEFT JOIN {{ ref('sources.msprof.host.wide_task_streams') }} AS wide
  ON timed.capture_id = wide.capture_id
  AND timed.device_id = wide.device_id
  AND timed.wide_id = wide.task_id
