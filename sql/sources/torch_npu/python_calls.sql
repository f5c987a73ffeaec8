-- Python's calls. A return closes the innermost open call of its thread, if there is one, and
-- calls that stay open end at the thread's last event.
-- Into: core.python_calls.
-- Needs: raw.tracer_events or raw.tracer_named_events.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% import 'sources/torch_npu/macros/torch.sql' as torch %}
{% set SMALLEST_RECORD, C_CALL = 31, 2 %}
WITH
  older_events AS (
    SELECT *, row_number() OVER (PARTITION BY capture_id ORDER BY stream_offset) - 1 AS position
    FROM {{ ref('raw.tracer_named_events') }}
  ),

  older_modules AS (
    SELECT capture_id, position, thread_id, min({{ torch.older_module_key('module') }}) AS key
    FROM {{ ref('raw.tracer_module_events') }} AS module
    GROUP BY ALL
  ),

  records AS (
    SELECT capture_id, stream_offset, thread_id, tick, tag, key FROM {{ ref('raw.tracer_events') }}
    UNION ALL
    SELECT
      capture_id, stream_offset, thread_id, tick, tag,
      coalesce(module.key, greatest(name_id, 0)::UBIGINT)
    FROM older_events
    LEFT JOIN older_modules AS module USING (capture_id, position, thread_id)
  ),

  events AS (
    SELECT
      capture_id, thread_id, key, tag,
      stream_offset // {{ SMALLEST_RECORD }} AS call_index,
      {{ ticks.to_ns('record.tick', 'profile') }} AS at_ns,
      tag & 1 = 0 AS is_call
    FROM records AS record
    JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
    WHERE tag <= 3 AND {{ torch.is_sound('record', 'profile', 'record.tick') }}
  ),

  -- A call and its return have the same level. It sinks below 0 where a return has no call.
  levelled AS (
    SELECT
      *,
      row_number() OVER in_order - 1 AS position,
      2 * count(nullif(is_call, false)) OVER in_order - position - 1 - is_call::INTEGER AS level
    FROM events
    WINDOW in_order AS (
      PARTITION BY capture_id, thread_id ORDER BY at_ns, call_index ROWS UNBOUNDED PRECEDING
    )
  ),

  calls AS MATERIALIZED (
    SELECT
      *,
      lead(at_ns) OVER same_level AS returned_ns,
      lead(position) OVER same_level AS last_position
    FROM levelled
    WINDOW same_level AS (PARTITION BY capture_id, thread_id, level ORDER BY position)
    QUALIFY is_call
  ),

  thread_ends AS (
    SELECT capture_id, thread_id, max(at_ns) AS last_ns FROM events GROUP BY ALL
  )

SELECT
  child.capture_id,
  child.call_index,
  child.thread_id,
  child.key AS function_id,
  child.tag = {{ C_CALL }} AS is_builtin,
  child.at_ns AS start_ns,
  coalesce(child.returned_ns, thread.last_ns) AS end_ns,
  -- Its place among its thread's events, and that of its return.
  child.position,
  child.last_position,
  -- How many calls are around it.
  (child.level - least(min(child.level) OVER so_far, 0))::INTEGER AS depth,
  parent.call_index AS parent_index,
  parent.position AS parent_position
FROM calls AS child
JOIN thread_ends AS thread USING (capture_id, thread_id)
ASOF LEFT JOIN (SELECT *, level + 1 AS child_level FROM calls) AS parent
  ON child.capture_id = parent.capture_id
  AND child.thread_id = parent.thread_id
  AND child.level = parent.child_level
  AND child.position > parent.position
WINDOW so_far AS (
  PARTITION BY child.capture_id, child.thread_id ORDER BY child.position ROWS UNBOUNDED PRECEDING
)
