-- Arrows from the host call that launched something to where it ran. One that would point back in
-- time is left out of a rebased trace, since Perfetto cannot draw it.
-- Grain: one row per arrow.
-- Key: capture_id, to_span_id.
{% import 'macros/intervals.sql' as intervals %}
{% import 'macros/trace.sql' as trace %}
{% set is_older_kind = options.arrows == 'acl_to_npu' %}
WITH
  launched_tasks AS (
    SELECT task.*, task.start_ns - task.queued_ns AS tick
    FROM {{ ref('model.tasks') }} AS task
    JOIN {{ ref('model.descriptions') }} AS description USING (capture_id, description_id)
    WHERE is_op OR is_announced AND (is_event OR runtime_type = 'MEMCPY_ASYNC')
  ),

  {% if is_older_kind %}
  outermost_calls AS (
    SELECT capture_id, thread_id, call_index, start_ns AS begin_tick, end_ns AS end_tick
    FROM {{ ref('model.reported_calls') }}
    WHERE start_ns < end_ns
    QUALIFY end_ns > coalesce({{ intervals.reach('capture_id, thread_id', 'start_ns', 'end_ns', 'call_index') }}, 0)
  ),

  links AS (
    SELECT
      point.capture_id,
      {{ trace.span_id('call', 'enclosing.call_index') }} AS from_span_id,
      {{ trace.span_id('task', 'point.task_index') }} AS to_span_id,
      (point.stream_id::BIGINT << 32) + (point.task_id << 16) + point.batch_id AS flow_id
    {{ intervals.from_enclosed('launched_tasks', 'outermost_calls') }}
  ),
  {% else %}
  launches AS (
    SELECT capture_id, call_index, {{ trace.span_id('task', 'task_index') }} AS to_span_id
    FROM launched_tasks
    UNION ALL
    SELECT capture_id, call_index, {{ trace.span_id('collective', 'collective_index') }}
    FROM {{ ref('model.collectives') }}
  ),

  links AS (
    SELECT
      capture_id,
      {{ trace.span_id('call', 'call_index') }} AS from_span_id,
      to_span_id,
      to_span_id AS flow_id
    FROM launches
  ),
  {% endif %}

  targets AS (
    SELECT links.*, span.pid, span.tid, span.start_ns
    FROM (FROM {{ ref('model.task_spans') }} UNION ALL FROM {{ ref('model.collective_spans') }}) AS span
    JOIN links ON span.capture_id = links.capture_id AND span.span_id = links.to_span_id
  )

SELECT
  source.capture_id,
  -- The span that the arrow points to.
  target.to_span_id,
  -- What its two ends share.
  target.flow_id,
  -- The kind of arrow.
  '{{ 'async_acl_npu' if is_older_kind else 'HostToDevice' }}' AS category,
  -- The arrow's name.
  {{ "'acl_to_npu'" if is_older_kind else "'HostToDevice' || target.flow_id" }} AS name,
  {% for end, span in (('from', 'source'), ('to', 'target')) %}
  -- The process that it points {{ end }}.
  {{ span }}.pid AS {{ end }}_pid,
  -- The lane that it points {{ end }}.
  coalesce(displaced_{{ span }}.extra_tid, {{ span }}.tid) AS {{ end }}_tid,
  -- The moment that it points {{ end }}.
  {{ span }}.start_ns AS {{ end }}_ns{{ ',' if loop.first }}
  {% endfor %}
FROM {{ ref('model.call_spans') }} AS source
JOIN targets AS target
  ON source.capture_id = target.capture_id AND source.span_id = target.from_span_id
{% for end, span in (('from', 'source'), ('to', 'target')) %}
LEFT JOIN {{ ref('model.displaced_spans') }} AS displaced_{{ span }}
  ON target.capture_id = displaced_{{ span }}.capture_id
  AND target.{{ end }}_span_id = displaced_{{ span }}.span_id
{% endfor %}
{% if not options.absolute_time %}
WHERE source.start_ns < target.start_ns
{% endif %}
