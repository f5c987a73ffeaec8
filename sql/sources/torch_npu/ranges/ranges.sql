-- The ranges of operators and annotations whose times can be believed.
-- Grain: one row per range.
-- Key: capture_id, range_index.
{% import 'macros/clock.sql' as clock %}
{% import 'macros/torch.sql' as torch %}
{% set SMALLEST_RECORD = 63 %}
SELECT
  capture_id,
  -- Grows with the record's position in its file, which is the order in which ranges ended.
  stream_offset // {{ SMALLEST_RECORD }} AS range_index,
  record.thread_id,
  {{ clock.to_ns('record.start_tick', 'profile') }} AS start_ns,
  {{ clock.to_ns('record.end_tick', 'profile') }} AS end_ns,
  record.scope,
  record.is_async <> 0 AS is_async,
  record.sequence_number,
  record.forward_thread,
  {% for text in (
    'name', 'input_types', 'input_shapes', 'call_stack', 'module_hierarchy', 'extra_arguments'
  ) %}
  nullif(record.{{ text }}_id, -1) AS {{ text }}_id,
  {% endfor %}
FROM {{ ref('raw.torch_ranges') }} AS record
JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
WHERE {{ torch.is_sound('record', 'start_tick', 'end_tick') }}
