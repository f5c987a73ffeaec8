-- Arrows from the host call that launched something to where it ran. The two clocks can disagree by
-- more than a launch takes, and Perfetto drops an arrow that points back in time. So in the default
-- trace such an arrow ends later in its task, or is turned round if the whole task is too early.
-- Grain: one row per arrow.
-- Key: capture_id, to_span_id.
{% import 'macros/intervals.sql' as intervals %}
{% import 'macros/trace.sql' as trace with context %}
{% set is_older_kind = options.arrows == 'acl_to_npu' %}
WITH
  launched_tasks AS (
    SELECT task.*, task.start_ns - task.queued_ns AS tick
    FROM {{ ref('sources.msprof.matching.tasks') }} AS task
    JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS description USING (capture_id, task_kind_id)
    WHERE {{ trace.HAS_ARROW }}
  ),

  {% if is_older_kind %}
  outermost_calls AS (
    SELECT capture_id, thread_id, call_index, start_ns AS begin_tick, end_ns AS end_tick
    FROM {{ ref('sources.msprof.host.reported_calls') }}
    WHERE start_ns < end_ns
    QUALIFY end_ns
      > {{ intervals.reach('capture_id, thread_id', 'start_ns', 'end_ns', 'call_index') }}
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
    FROM {{ ref('sources.msprof.communication.collectives') }}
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
    SELECT links.*, span.pid, span.tid, span.start_ns, span.start_ns + span.duration_ns AS end_ns
    FROM (
      FROM {{ ref('derived.trace.task_spans') }} UNION ALL FROM {{ ref('derived.trace.collective_spans') }}
    ) AS span
    JOIN links ON span.capture_id = links.capture_id AND span.span_id = links.to_span_id
  ),

  placed AS (
    SELECT
      target.capture_id,
      target.to_span_id,
      target.flow_id,
      {% for end, span in (('from', 'source'), ('to', 'target')) %}
      {{ span }}.pid AS {{ span }}_pid,
      coalesce(displaced_{{ span }}.extra_tid, {{ span }}.tid) AS {{ span }}_tid,
      {% endfor %}
      source.start_ns AS source_ns,
      source.start_ns + source.duration_ns AS source_end_ns,
      target.start_ns AS target_start_ns,
      target.end_ns AS target_end_ns,
      {{ trace.aimed(is_older_kind or options.absolute_time) }}
    FROM {{ ref('derived.trace.call_spans') }} AS source
    JOIN targets AS target
      ON source.capture_id = target.capture_id AND source.span_id = target.from_span_id
    {% for end, span in (('from', 'source'), ('to', 'target')) %}
    LEFT JOIN {{ ref('derived.trace.displaced_spans') }} AS displaced_{{ span }}
      ON target.capture_id = displaced_{{ span }}.capture_id
      AND target.{{ end }}_span_id = displaced_{{ span }}.span_id
    {% endfor %}
  )

SELECT
  capture_id,
  -- The span that was launched.
  to_span_id,
  -- What the arrow's two ends share.
  flow_id,
  -- The kind of arrow.
  '{{ 'async_acl_npu' if is_older_kind else 'HostToDevice' }}' AS category,
  -- The arrow's name.
  {{ "'acl_to_npu'" if is_older_kind else "'HostToDevice' || flow_id" }} AS name,
  -- Whether it points from the device to the host.
  is_turned,
  source_pid,
  source_tid,
  source_ns,
  target_pid,
  target_tid,
  target_ns,
  -- The other edges of the two spans, which a cut goes by.
  source_end_ns,
  target_start_ns,
  target_end_ns
FROM placed
