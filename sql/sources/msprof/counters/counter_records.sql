-- The counter records of every kind of scheduler, in one form.
-- Grain: one row per record that a kernel's metrics can use.
-- Key: capture_id, stream_offset.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/counters.sql' as counters %}
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% set FFTS_PLUS, MIX_AIC, MIX_AIV = 4, 6, 7 %}
{% set task = (ids.STREAM + ['task_id']) | join(', ') %}
WITH
  unpacked AS (
    SELECT
      capture_id,
      device_id::INTEGER AS device_id,
      {{ ids.decoded('record', 'device') }},
      record.head & 63 = {{ codes.TASK_COUNTERS }} AS is_main,
      record.ffts_word >> 13 AS ffts_type,
      record.subtask_word & 255 AS subtask_type,
      record.ffts_word & 1 = 1 AS is_vector_block,
      record.subtask_word & 1024 > 0 AS has_overflowed,
      record.context_id AS recorded_context_id,
      device.family IN (
        SELECT family FROM {{ ref('data.core_sides') }} WHERE is_vector
      ) AS has_two_sides,
      record.stream_offset,
      record.end_tick,
      record.cycles,
      {{ counters.padded('record', 8) }}
    FROM {{ ref('raw.ffts_profile') }} AS record
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    WHERE record.head & 63 IN ({{ codes.TASK_COUNTERS }}, {{ codes.BLOCK_COUNTERS }})
  ),

  untimed AS (
    SELECT
      *,
      row_number() OVER (PARTITION BY {{ task }} ORDER BY stream_offset) AS turn,
      count(*) OVER (PARTITION BY {{ task }}) AS turn_count
    FROM (SELECT *, stream_word & 2047 AS stream_id FROM {{ ref('raw.aicore') }})
  ),

  -- A task whose launch is lost has only its type in the log to show that it ran on the cores.
  core_runs AS (
    SELECT
      {{ task }},
      end_tick,
      row_number() OVER (PARTITION BY {{ task }} ORDER BY start_tick) AS turn,
      count(*) OVER (PARTITION BY {{ task }}) AS turn_count
    FROM {{ ref('sources.msprof.matching.matches') }} AS run
    SEMI JOIN untimed USING ({{ task }})
    LEFT JOIN {{ ref('sources.msprof.host.submitted_ops') }} AS op
      USING (capture_id, submission_kind_id)
    WHERE CASE
      WHEN submission_kind_id IS NULL THEN type_code = 0
      ELSE runtime_core_type <> 'AI_CPU'
    END
  )

SELECT
  {{ task }}, stream_offset, end_tick, is_main, has_overflowed, has_two_sides, cycles,
  unpacked.* LIKE 'counter_%',
  CASE
    WHEN has_two_sides AND ffts_type = {{ FFTS_PLUS }} THEN recorded_context_id
    ELSE {{ codes.NONE }}
  END::UINTEGER AS context_id,
  -- The kind of core that it counted.
  CASE
    WHEN NOT has_two_sides THEN 'core'
    WHEN NOT is_main THEN CASE WHEN is_vector_block THEN 'vector' ELSE 'cube' END
    WHEN ffts_type IN (0, 5) THEN 'cube'
    WHEN ffts_type = {{ FFTS_PLUS }} AND subtask_type IN (0, {{ MIX_AIC }}) THEN 'cube'
    ELSE 'vector'
  END AS side,
  -- How long the cores ran, which only a 950's records tell.
  NULL::DOUBLE AS measured_ns
FROM unpacked
WHERE is_main
  OR has_two_sides
    AND subtask_type = CASE WHEN is_vector_block THEN {{ MIX_AIC }} ELSE {{ MIX_AIV }} END

UNION ALL

SELECT
  capture_id, device_id::INTEGER, stream_id, task_id::BIGINT, stream_offset, end_tick,
  flags & 1 > 0, flags & 4 > 0, true, cycles, {{ counters.padded('record', 10) }},
  {{ codes.NONE }}::UINTEGER, CASE core_kind & 1 WHEN 1 THEN 'vector' ELSE 'cube' END,
  CASE WHEN begin_tick BETWEEN 1 AND end_tick THEN (end_tick - begin_tick) * 1e9 / tick_hz END
FROM {{ ref('raw.wide_ffts_profile') }} AS record
JOIN {{ ref('sources.msprof.host.wide_task_streams') }} AS known
  USING (capture_id, device_id, task_id)
JOIN (
  SELECT capture_id, device_id, tick_hz FROM {{ ref('sources.msprof.metadata.devices') }}
) AS device
  USING (capture_id, device_id)
WHERE head & 63 = {{ codes.WIDE_TASK_COUNTERS }}

UNION ALL

-- These have no time stamp, so they count only where they can be counted off against their tasks.
SELECT
  capture_id, device_id::INTEGER, stream_id::INTEGER, task_id::BIGINT, stream_offset, end_tick,
  true, false, false, cycles, {{ counters.padded('untimed', 8) }},
  {{ codes.NONE }}::UINTEGER, 'core', NULL
FROM untimed
JOIN core_runs USING ({{ task }}, turn, turn_count)
