-- The records of every pass file, in one form for all families.
-- Grain: one row per record.
-- Key: capture_id, stream_offset.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set MAGIC, BLOCK_RECORD = 0x6BD3, 0x29 %}
WITH
  -- A record of zeros is padding. The vendor's test generator writes no magic number.
  records AS (
    SELECT
      *,
      magic NOT IN (0, {{ MAGIC }}) AS is_garbled,
      (core_word >> 1) & 127 AS physical_core_id
    FROM {{ ref('raw.pass_records_910b') }}
    WHERE magic <> 0 OR greatest(
      cycles, counter_0, counter_1, counter_2, counter_3, counter_4, counter_5, counter_6, counter_7
    ) > 0
    UNION ALL BY NAME
    SELECT *, false AS is_garbled, core_word >> 8 AS physical_core_id
    FROM {{ ref('raw.pass_records_a5') }}
    WHERE head & 63 = {{ BLOCK_RECORD }}
    UNION ALL BY NAME
    SELECT *, false AS is_garbled, 0 AS block_id, 0 AS sub_block_id
    FROM {{ ref('raw.pass_records_310p') }}
    WHERE greatest(
      cycles, counter_0, counter_1, counter_2, counter_3, counter_4, counter_5, counter_6, counter_7
    ) > 0
  )

SELECT
  capture_id,
  file_id,
  stream_offset,
  is_garbled,
  {{ blocks.task_ids('stream_word', 'task_word') }},
  block_id::INTEGER AS block_id,
  CASE core_word & 1 WHEN 0 THEN 'cube' WHEN 1 THEN 'vector' ELSE 'core' END AS core,
  sub_block_id::INTEGER AS sub_block_id,
  physical_core_id::INTEGER AS physical_core_id,
  {{ blocks.tick('start_tick') }} AS start_tick,
  {{ blocks.tick('end_tick') }} AS end_tick,
  TRY_CAST(cycles AS BIGINT) AS cycles,
  {{ blocks.counter_list('records', blocks.SLOTS) }} AS counters
FROM records
