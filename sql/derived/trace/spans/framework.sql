-- The Python process: ranges, the two sides of the task queue and Python's calls, a lane for each
-- thread. Garbage collections have a process of their own.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Needs: core.ranges or core.queue_spans or core.python_calls or core.garbage_collections.
{% import 'macros/trace.sql' as trace %}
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
    FROM {{ ref('derived.trace.texts') }}
  ),

  ranges AS (
    SELECT
      op.capture_id, {{ trace.framework_span_id('range', 'range_index') }} AS span_id, thread_id,
      coalesce(name.spelled, '') AS name, coalesce(name.json, '""') AS name_json,
      start_ns, end_ns, 'cpu_op' AS category,
      concat(
        '{"Sequence number":', coalesce(sequence_number, -1),
        ',"Fwd thread id":', coalesce(forward_thread, 0),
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
    FROM {{ ref('core.queue_spans') }}
    WHERE is_dequeue
    GROUP BY ALL
  ),

  -- An enqueue is named after its dequeue.
  queue AS (
    SELECT
      capture_id, {{ trace.framework_span_id('queue', 'queue_index') }}, thread_id,
      concat(CASE WHEN is_dequeue THEN 'Dequeue' ELSE 'Enqueue' END, '@' || spelled) AS span_name,
      {{ trace.string('span_name') }},
      start_ns, end_ns, CASE WHEN is_dequeue THEN 'dequeue' ELSE 'enqueue' END,
      concat('{"correlation_id":', correlation_id, '}')
    FROM {{ ref('core.queue_spans') }} AS span
    LEFT JOIN dequeue_names USING (capture_id, correlation_id)
    LEFT JOIN texts USING (capture_id, text_id)
  ),

  calls AS (
    SELECT
      capture_id, {{ trace.framework_span_id('call', 'call_index') }}, python_call.thread_id,
      coalesce(
        'nn.Module: ' || class_name || '_' || thread_number, names.name, function_id::VARCHAR
      ) AS span_name,
      {{ trace.string('span_name') }},
      python_call.start_ns, python_call.end_ns, 'python_function',
      concat(
        '{"Python id":', position, ',"Python parent id":', coalesce(parent_position, 0),
        ',"Python module id":' || thread_number, '}'
      )
    FROM {{ ref('core.python_calls') }} AS python_call
    LEFT JOIN {{ ref('core.python_functions') }} AS names USING (capture_id, function_id)
    LEFT JOIN {{ ref('derived.framework.module_calls') }} AS module USING (capture_id, call_index)
  )

SELECT
  capture_id, span_id, pid, thread_id AS tid, name, name_json, start_ns,
  end_ns - start_ns AS duration_ns, args, category
FROM (FROM ranges UNION ALL FROM queue UNION ALL FROM calls) AS span
JOIN {{ trace.process('Python') }} AS process USING (capture_id)
UNION ALL
SELECT
  capture_id, {{ trace.framework_span_id('collection', 'collection_index') }}, process.pid,
  framework_pid, 'GC', '"GC"', collection.start_ns, collection.end_ns - collection.start_ns, '{}',
  'GC'
FROM {{ ref('core.garbage_collections') }} AS collection
JOIN {{ trace.process('Python GC') }} AS process USING (capture_id)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
