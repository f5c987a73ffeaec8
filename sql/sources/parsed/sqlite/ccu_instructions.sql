-- The rows of `CCU`, whose arguments are a list in which keys and values take turns.
-- Grain: one row per instruction.
-- Key: capture_id, row_index.
-- Needs: raw.sqlite_ccu.
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
{% macro argument(key) -%}
nullif(regexp_extract(arguments, '{{ key }}",\s*"?([^",\]]*)', 1), '')
{%- endmacro %}
SELECT
  capture_id, row_index, device_id, folder_device_id, name, start_ns,
  {% for column, key in {
    'stream_id': 'Stream Id', 'task_id': 'Task Id', 'instruction_id': 'Instruction ID',
    'last_rank': 'Rank ID', 'die_id': 'Die Id', 'size_bytes': 'Data Size', 'mask': 'Mask',
    'peak_channel_id': 'Delay Channel', 'peak_delay_cycles': 'Channel Delay',
  }.items() %}
  TRY_CAST({{ argument(key) }} AS BIGINT) AS {{ column }},
  {% endfor %}
  {{ argument('Reduce Op Type') }} AS reduce_op,
  {{ argument('Input Data Type') }} AS input_type,
  {{ argument('Output Data Type') }} AS output_type,
  end_ns - start_ns AS duration_ns
FROM {{ sqlite.rows('ccu', ['name', 'arguments']) }} AS instruction
WHERE start_ns BETWEEN 0 AND end_ns AND end_ns < {{ 2 ** 62 }}
