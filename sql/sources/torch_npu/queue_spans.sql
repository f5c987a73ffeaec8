-- Python's thread puts work on a queue, and another thread takes it off and launches it. Each side
-- marks a start and an end; an end whose predecessor is a start makes a span.
-- Into: core.queue_spans.
-- Needs: raw.torch_marks.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% import 'sources/torch_npu/macros/torch.sql' as torch %}
{% set SMALLEST_RECORD = 46 %}
WITH
  marks AS (
    SELECT
      capture_id,
      stream_offset // {{ SMALLEST_RECORD }} AS queue_index,
      thread_id,
      name_id,
      correlation_id,
      category >= 2 AS is_dequeue,
      category & 1 = 1 AS is_end,
      {{ ticks.to_ns('record.tick', 'profile') }} AS at_ns
    FROM {{ ref('raw.torch_marks') }} AS record
    JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
    WHERE category BETWEEN 0 AND 3 AND {{ torch.is_sound('record', 'profile', 'record.tick') }}
  )

SELECT
  capture_id,
  -- Grows with the position of its end in the file.
  queue_index,
  is_dequeue,
  thread_id,
  name_id,
  -- What an enqueue shares with its dequeue.
  correlation_id,
  lag(CASE WHEN NOT is_end THEN at_ns END) OVER in_order AS start_ns,
  at_ns AS end_ns,
  -- Whether its start is that of another entry, which happens if the marks between are lost.
  is_dequeue AND lag(correlation_id) OVER in_order NOT IN (0, correlation_id) AS is_spliced
FROM marks
WINDOW in_order AS (
  PARTITION BY capture_id, thread_id, name_id, is_dequeue ORDER BY at_ns, queue_index
)
QUALIFY is_end AND start_ns IS NOT NULL
