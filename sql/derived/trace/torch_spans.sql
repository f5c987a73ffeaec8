-- The Python process: ranges, the two sides of the task queue and Python's calls, a lane for each
-- thread. Garbage collections have a process of their own.
-- Grain: one row per span.
-- Key: capture_id, span_id.
{% import 'macros/torch.sql' as torch %}
{% import 'macros/trace.sql' as trace with context %}
{% set TEXT_ARGS = (
  ('Input Dims', 'input_shapes', 'lines_json'),
  ('Input type', 'input_types', 'lines_json'),
  ('Call stack', 'call_stack', 'lines_json'),
  ('Module Hierarchy', 'module_hierarchy', 'json'),
  ('flops', 'extra_arguments', 'json'),
) %}
WITH
  texts AS NOT MATERIALIZED (
    SELECT
      capture_id, text_id, spelled,
      {{ trace.string('spelled') }} AS json,
      {{ trace.string('lines') }} AS lines_json
    FROM {{ ref('sources.torch_npu.vendor.texts') }}
  ),

  ranges AS (
    SELECT
      op.capture_id, {{ torch.span_id('range', 'range_index') }} AS span_id, thread_id,
      coalesce(name.spelled, '') AS name, coalesce(name.json, '""') AS name_json,
      start_ns, end_ns, 'cpu_op' AS category,
      concat(
        '{"Sequence number":', sequence_number, ',"Fwd thread id":', forward_thread,
        {% for key, column, form in TEXT_ARGS %}
        ',"{{ key }}":' || {{ column }}.{{ form }},
        {% endfor %}
        '}'
      ) AS args
    FROM {{ ref('derived.framework.ranges') }} AS op
    {% for column in ['name'] + TEXT_ARGS | map(attribute=1) | list %}
    LEFT JOIN texts AS {{ column }}
      ON op.capture_id = {{ column }}.capture_id AND op.{{ column }}_id = {{ column }}.text_id
    {% endfor %}
  ),

  dequeue_names AS (
    SELECT capture_id, correlation_id, max(name_id) AS text_id
    FROM {{ ref('sources.torch_npu.queue.spans') }}
    WHERE is_dequeue
    GROUP BY ALL
  ),

  -- An enqueue is named after its dequeue.
  queue AS (
    SELECT
      capture_id, {{ torch.span_id('queue', 'mark_index') }}, thread_id,
      concat(CASE WHEN is_dequeue THEN 'Dequeue' ELSE 'Enqueue' END, '@' || spelled) AS span_name,
      {{ trace.string('span_name') }},
      start_ns, end_ns, CASE WHEN is_dequeue THEN 'dequeue' ELSE 'enqueue' END,
      concat('{"correlation_id":', correlation_id, '}')
    FROM {{ ref('sources.torch_npu.queue.spans') }} AS span
    LEFT JOIN dequeue_names USING (capture_id, correlation_id)
    LEFT JOIN texts USING (capture_id, text_id)
  ),

  calls AS (
    SELECT
      capture_id, {{ torch.span_id('call', 'call_index') }}, python_call.thread_id,
      coalesce('nn.Module: ' || class_name || '_' || thread_number, names.name, key::VARCHAR)
        AS span_name,
      {{ trace.string('span_name') }},
      python_call.start_ns, python_call.end_ns, 'python_function',
      concat(
        '{"Python id":', position, ',"Python parent id":', coalesce(parent_position, 0),
        ',"Python module id":' || thread_number, '}'
      )
    FROM {{ ref('sources.torch_npu.python.calls') }} AS python_call
    LEFT JOIN {{ ref('sources.torch_npu.python.tracer_names') }} AS names USING (capture_id, key)
    LEFT JOIN {{ ref('derived.framework.module_calls') }} AS module USING (capture_id, call_index)
  ),

  first_devices AS (
    SELECT capture_id, min(device_id) AS device_id FROM {{ ref('sources.msprof.metadata.devices') }} GROUP BY ALL
  )

SELECT
  capture_id,
  span_id,
  profile.pid::BIGINT AS pid,
  thread_id AS tid,
  name,
  name_json,
  start_ns,
  span.end_ns - start_ns AS duration_ns,
  category,
  args
FROM (FROM ranges UNION ALL FROM queue UNION ALL FROM calls) AS span
JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
UNION ALL
SELECT
  capture_id, {{ torch.span_id('collection', 'collection_index') }},
  profile.pid::BIGINT << 10 | {{ torch.GC_SORT_INDEX * 32 }} | coalesce(device_id & 31, 31),
  profile.pid, 'GC', '"GC"', start_ns, collection.end_ns - start_ns, 'GC', '{}'
FROM {{ ref('sources.torch_npu.python.garbage_collections') }} AS collection
JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
LEFT JOIN first_devices USING (capture_id)
