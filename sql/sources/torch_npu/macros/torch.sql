{# The records of torch_npu's profiler. #}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}

{% set NPU = 20 %}
{% set ALLOCATE, FREE, REUSABLE = 0, 1, 2 %}

{# Whether a record's thread and times can be believed. Larger thread ids are those of the trace's
   extra lanes. #}
{% macro is_sound(record, profile, start_tick, end_tick=none) -%}
({{ record }}.thread_id BETWEEN 0 AND {{ 2 ** 30 - 1 }}
    AND {{ ticks.is_plausible(start_tick, profile) }}
{%- if end_tick %}

    AND {{ end_tick }} BETWEEN {{ start_tick }} AND {{ profile }}.last_tick
{%- endif %})
{%- endmacro %}

{# When each task that is no replay was launched. #}
{% macro launches() -%}
SELECT
      capture_id,
      task.task_index,
      task.thread_id::BIGINT AS thread_id,
      coalesce(api_call.start_ns, task.start_ns - task.queued_ns) AS at_ns
    FROM {{ ref('core.tasks') }} AS task
    LEFT JOIN {{ ref('core.calls') }} AS api_call USING (capture_id, call_index)
    WHERE NOT task.is_replay AND task.queued_ns IS NOT NULL
{%- endmacro %}

{# Where Python asked for what a thread did at `at_ns`: at the enqueue, if the thread was working on
   an entry of the queue, and else there and then. Only an enqueue's end has the entry's id, so its
   start could be another's if marks were lost. #}
{% macro requested(points) -%}
SELECT
  point.* EXCLUDE (thread_id, at_ns),
  -- The thread that asked for it.
  CASE WHEN point.at_ns <= entry.end_ns THEN entry.enqueue_thread_id ELSE point.thread_id END
    AS thread_id,
  -- When it did so.
  CASE
    WHEN point.at_ns <= entry.end_ns THEN greatest(entry.enqueue_start_ns, entry.enqueue_end_ns - 1)
    ELSE point.at_ns
  END AS requested_ns
FROM {{ points }} AS point
ASOF LEFT JOIN (
  FROM {{ ref('derived.framework.queue_entries') }}
  WHERE enqueue_index IS NOT NULL AND NOT is_spliced
) AS entry
  ON point.capture_id = entry.capture_id
  AND point.thread_id = entry.thread_id
  AND point.at_ns >= entry.start_ns
{%- endmacro %}

{# An id for a module, above those that are ids of texts. Both parts are INTEGERs. #}
{% macro older_module_key(row) -%}
(({{ row }}.address_id::BIGINT + 2 << 32) + {{ row }}.class_name_id)::UBIGINT
{%- endmacro %}
