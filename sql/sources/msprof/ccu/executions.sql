-- What the collective units timed. A record has room for both a loop group and a wait, so one loop
-- group can be in several. A wait lasts until its last signal.
-- Grain: one row per execution that began after collection did.
-- Key: capture_id, instruction_index.
-- Needs: raw.ccu0_instr or raw.ccu1_instr.
{% import 'macros/ccu.sql' as ccu %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set TICKS_IN_UNIT = 4 %}
WITH
  records AS (
    {% for die in ccu.DIES %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT *, {{ die }} AS die_id, stream_offset // 64 * 4 + {{ 2 * die }} AS first_index
    FROM {{ ref('raw.ccu' ~ die ~ '_instr') }}
    {% endfor %}
  ),

  loop_groups AS (
    SELECT
      capture_id, device_id, die_id, task_id, loop_id AS instruction_id, false AS is_wait,
      loop_tick AS tick, loop_end_tick AS end_tick, min(first_index) AS instruction_index
    FROM records
    GROUP BY ALL
  ),

  waits AS (
    SELECT
      capture_id, device_id, die_id, task_id, wait_id AS instruction_id, true AS is_wait,
      wait_tick AS tick, first_index + 1 AS instruction_index,
      [
        {% for rank in range(ccu.PEERS) %}
        signal_{{ rank }}::BIGINT * {{ TICKS_IN_UNIT }}{{ ',' if not loop.last }}
        {% endfor %}
      ] AS signal_ticks,
      least(wait_tick, {{ 2 ** 62 }}) + list_max(signal_ticks) AS end_tick
    FROM records
    WHERE wait_tick <> 0
  )

SELECT
  capture_id,
  instruction_index,
  device_id::INTEGER AS device_id,
  die_id,
  stream_id,
  task_id::BIGINT AS task_id,
  instruction_id::INTEGER AS instruction_id,
  is_wait,
  {{ ticks.to_ns('record.tick', 'device') }} AS start_ns,
  [ticks * 1000000000 // tick_hz FOR ticks IN signal_ticks] AS signals_ns,
  coalesce(
    list_max(signals_ns),
    {{ ticks.to_ns('end_tick', 'device') }} - {{ ticks.to_ns('record.tick', 'device') }}
  ) AS duration_ns
FROM (FROM loop_groups UNION ALL BY NAME FROM waits) AS record
JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
LEFT JOIN {{ ref('sources.msprof.host.wide_task_streams') }} AS known
  USING (capture_id, device_id, task_id)
WHERE {{ ticks.is_during_collection('record.tick', 'device') }}
  AND end_tick BETWEEN record.tick AND device.last_tick
