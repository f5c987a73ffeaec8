-- The framework's spans. Before August 2024 only their names and ids tell their types apart.
-- Grain: one row per span.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.sqlite_pytorch_api.
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
{% set QUEUE, PYTHON = 50002, 50003 %}
WITH
  stacks AS (
    SELECT
      frames.capture_id,
      frames.id AS callchain_id,
      string_agg(coalesce(string.text, frame), ';' ORDER BY depth) AS call_stack
    FROM {{ ref('raw.sqlite_pytorch_callchains') }} AS frames
    LEFT JOIN {{ ref('sources.parsed.sqlite.strings') }} AS string
      ON frames.capture_id = string.capture_id AND TRY_CAST(frame AS BIGINT) = string.id
    GROUP BY ALL
  ),

  connections AS (
    SELECT capture_id, id AS connection_id, min(connected.connection_id) AS correlation_id
    FROM {{ ref('raw.sqlite_connection_ids') }} AS connected
    GROUP BY capture_id, id
  ),

  spans AS (
    SELECT
      *,
      CASE
        WHEN coalesce(type = {{ QUEUE }}, regexp_matches(name, '^(En|De)queue(@|$)'))
          THEN CASE WHEN starts_with(name, 'Enqueue') THEN 'enqueue' ELSE 'dequeue' END
        WHEN coalesce(type = {{ PYTHON }}, sequence_number IS NULL) THEN 'python_function'
        ELSE 'cpu_op'
      END AS category,
      -- Older releases of torch_npu have each in the other's column.
      regexp_matches(input_shapes, '^[\s;]*[A-Za-z]') AS is_swapped
    FROM {{ sqlite.rows(
      'pytorch_api', ['name', 'input_shapes', 'input_types'], is_framework=true
    ) }} AS span
    UNION ALL BY NAME
    SELECT *, 'GC' AS category FROM {{ sqlite.rows('gc_record', is_framework=true) }} AS collection
  )

SELECT
  capture_id, row_index, category, name, start_ns, end_ns, correlation_id, sequence_number,
  forward_thread, call_stack,
  CASE WHEN is_swapped THEN input_types ELSE input_shapes END AS input_shapes,
  CASE WHEN is_swapped THEN input_shapes ELSE input_types END AS input_types,
  {{ sqlite.PID }} AS pid,
  {{ sqlite.THREAD_ID }} AS thread_id
FROM spans
LEFT JOIN stacks USING (capture_id, callchain_id)
LEFT JOIN connections USING (capture_id, connection_id)
WHERE start_ns >= 0 AND end_ns >= start_ns
