-- Arrows from an enqueue to its dequeue, from a forward range to its backward one on another
-- thread, and from a range to what it launched. They are aimed as those of `arrows` are.
-- Grain: one row per arrow.
-- Key: capture_id, flow_id.
{% import 'macros/torch.sql' as torch %}
{% import 'macros/trace.sql' as trace with context %}
{% macro from_range(row) -%}
{{ torch.span_id('range', row ~ '.range_index') }}, {{ row }}.thread_id, {{ row }}.start_ns,
      {{ row }}.end_ns
{%- endmacro %}
WITH
  queued AS (
    SELECT
      capture_id, 'enqueue_to_dequeue' AS name, 'async_task_queue' AS category,
      {{ torch.span_id('queue', 'enqueue_index') }} AS from_span_id,
      enqueue_thread_id AS from_tid, enqueue_start_ns AS source_ns, enqueue_end_ns AS source_end_ns,
      {{ torch.span_id('queue', 'mark_index') }} AS to_span_id,
      NULL::BIGINT AS to_pid, thread_id AS to_tid, start_ns, end_ns
    FROM {{ ref('sources.torch_npu.queue.entries') }}
    WHERE enqueue_index IS NOT NULL
  ),

  -- The engine's range and the function's within it share a number, and the inner one is meant.
  backwards AS (
    FROM {{ ref('derived.framework.ranges') }}
    WHERE forward_thread <> 0 AND sequence_number >= 0 AND forward_index IS NOT NULL
    QUALIFY row_number() OVER (
      PARTITION BY capture_id, forward_index ORDER BY start_ns DESC, range_index
    ) = 1
  ),

  differentiated AS (
    SELECT
      forward.capture_id, 'fwdbwd', 'fwdbwd',
      {{ from_range('forward') }},
      {{ torch.span_id('range', 'backward.range_index') }}, NULL, backward.thread_id,
      backward.start_ns, backward.end_ns
    FROM {{ ref('derived.framework.ranges') }} AS forward
    JOIN backwards AS backward
      ON forward.capture_id = backward.capture_id AND forward.range_index = backward.forward_index
    WHERE forward.thread_id <> backward.thread_id
  ),

  launches AS (
    SELECT capture_id, range_index, {{ trace.span_id('task', 'task_index') }} AS span_id
    FROM {{ ref('derived.framework.task_ranges') }} AS link
    JOIN {{ ref('sources.msprof.matching.tasks') }} AS task USING (capture_id, task_index)
    JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS description USING (capture_id, task_kind_id)
    WHERE {{ trace.HAS_ARROW }}
    UNION ALL
    SELECT capture_id, range_index, {{ trace.span_id('collective', 'task_index') }}
    FROM {{ ref('derived.framework.task_ranges') }} AS link
    SEMI JOIN (
      SELECT capture_id, collective_index AS task_index FROM {{ ref('sources.msprof.communication.collectives') }}
    ) AS collective USING (capture_id, task_index)
  ),

  targets AS (
    SELECT
      capture_id, range_index, span_id, span.pid, coalesce(displaced.extra_tid, span.tid) AS tid,
      span.start_ns, span.start_ns + span.duration_ns AS end_ns
    FROM (
      FROM {{ ref('derived.trace.task_spans') }} UNION ALL FROM {{ ref('derived.trace.collective_spans') }}
    ) AS span
    JOIN launches USING (capture_id, span_id)
    LEFT JOIN {{ ref('derived.trace.displaced_spans') }} AS displaced USING (capture_id, span_id)
  ),

  launched AS (
    SELECT
      capture_id, 'torch_to_npu', 'async_npu',
      {{ from_range('op') }},
      target.span_id, target.pid, target.tid, target.start_ns, target.end_ns
    FROM {{ ref('derived.framework.ranges') }} AS op
    JOIN targets AS target USING (capture_id, range_index)
  )

SELECT
  target.capture_id,
  -- What the arrow's two ends share. CANN's arrows have the plain id of their target.
  {{ torch.span_id('arrow', 'to_span_id') }} AS flow_id,
  category,
  name,
  profile.pid::BIGINT AS source_pid,
  coalesce(displaced_from.extra_tid, from_tid) AS source_tid,
  source_ns,
  source_end_ns,
  coalesce(to_pid, profile.pid) AS target_pid,
  coalesce(displaced_to.extra_tid, to_tid) AS target_tid,
  target.start_ns AS target_start_ns,
  target.end_ns AS target_end_ns,
  {{ trace.aimed(options.absolute_time) }}
FROM (FROM queued UNION ALL FROM differentiated UNION ALL FROM launched) AS target
JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
{% for end in ('from', 'to') %}
LEFT JOIN {{ ref('derived.trace.torch_displaced_spans') }} AS displaced_{{ end }}
  ON target.capture_id = displaced_{{ end }}.capture_id
  AND target.{{ end }}_span_id = displaced_{{ end }}.span_id
{% endfor %}
