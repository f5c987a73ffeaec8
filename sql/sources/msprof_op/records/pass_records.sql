-- The records of every pass file, in one form for all families.
-- Grain: one row per record.
-- Key: capture_id, stream_offset.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set MAGIC, BLOCK_RECORD = 0x6BD3, 0x29 %}
{% macro split_core(physical_core) -%}
{{ blocks.task() }} AS task,
  block_id::INTEGER AS block_id,
  CASE core_word & 1 WHEN 0 THEN 'cube' ELSE 'vector' END AS core,
  sub_block_id::INTEGER AS sub_block_id,
  ({{ physical_core }})::INTEGER AS physical_core,
  {{ blocks.tick('start_tick') }} AS start_tick,
  {{ blocks.tick('end_tick') }} AS end_tick
{%- endmacro %}
{% macro counts(slots) -%}
capture_id,
  file_id,
  stream_offset,
  TRY_CAST(cycles AS BIGINT) AS cycles,
  {{ blocks.counter_list(slots) }} AS counters
{%- endmacro %}
{% set is_padding = 'cycles | counter_' ~ range(8) | join(' | counter_') ~ ' = 0' %}
SELECT
  {{ counts(8) }},
  -- The vendor's test generator writes no magic number.
  magic NOT IN (0, {{ MAGIC }}) AS is_garbled,
  {{ split_core('core_word >> 1 & 127') }}
FROM {{ ref('raw.pass_records_910b') }}
WHERE NOT (magic = 0 AND {{ is_padding }})

UNION ALL

SELECT {{ counts(10) }}, false, {{ split_core('core_word >> 8') }}
FROM {{ ref('raw.pass_records_a5') }}
WHERE head & 63 = {{ BLOCK_RECORD }}

UNION ALL

SELECT {{ counts(8) }}, false, NULL, 0, 'core', 0, NULL, NULL, NULL
FROM {{ ref('raw.pass_records_310p') }}
WHERE NOT {{ is_padding }}
