-- The ranges of operators and annotations whose times can be believed.
-- Into: core.ranges.
-- Storage: view.
-- Needs: raw.torch_ranges.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% import 'sources/torch_npu/macros/torch.sql' as torch %}
{% set SMALLEST_RECORD = 63 %}
SELECT
  capture_id,
  -- Grows with the record's position in its file, which is the order in which ranges ended.
  stream_offset // {{ SMALLEST_RECORD }} AS range_index,
  record.thread_id,
  {{ ticks.to_ns('record.start_tick', 'profile') }} AS start_ns,
  {{ ticks.to_ns('record.end_tick', 'profile') }} AS end_ns,
  CASE record.scope
    WHEN 0 THEN 'operator'
    WHEN 1 THEN 'backward'
    WHEN 2 THEN 'script'
    WHEN 7 THEN 'annotation'
  END AS kind,
  record.is_async <> 0 AS is_async,
  nullif(record.sequence_number, -1) AS sequence_number,
  nullif(record.forward_thread, 0) AS forward_thread,
  {% for text in (
    'name', 'input_types', 'input_shapes', 'call_stack', 'module_hierarchy', 'extra_arguments'
  ) %}
  nullif(record.{{ text }}_id, -1) AS {{ text }}_id,
  {% endfor %}
FROM {{ ref('raw.torch_ranges') }} AS record
JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
WHERE {{ torch.is_sound('record', 'profile', 'record.start_tick', 'record.end_tick') }}
