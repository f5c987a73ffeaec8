{# Stream, task and batch ids. #}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'macros/rows.sql' as rows %}

{% set STREAM = ['capture_id', 'device_id', 'stream_id'] %}
{% set TASK = STREAM + ['task_id', 'batch_id'] %}

{# The device swaps or mixes the two id words for some tasks, and flags that in the stream word. #}
{% macro decoded(record, device, sqe_type='0') -%}
{% set stream, task = record ~ '.stream_word', record ~ '.task_word' %}
{% set is_plain = sqe_type ~ ' IN (3, 4) OR ' ~ stream ~ ' & 32768 = 0' %}
-- The stream that ran the task.
  CASE
    WHEN {{ device }}.has_expanded_ids AND ({{ is_plain }}) THEN {{ stream }} & 32767
    WHEN {{ device }}.has_expanded_ids THEN {{ task }} & 32767
    WHEN {{ stream }} & 12288 = 8192 THEN {{ task }} & 2047
    ELSE {{ stream }} & 2047
  END::INTEGER AS stream_id,
  -- The task's number on its stream, which wraps.
  CASE
    WHEN {{ device }}.has_expanded_ids AND ({{ is_plain }}) THEN {{ task }}
    WHEN {{ device }}.has_expanded_ids THEN ({{ task }} & 32768) | ({{ stream }} & 32767)
    WHEN {{ stream }} & 4096 > 0 THEN ({{ task }} & 8191) | ({{ stream }} & 57344)
    WHEN {{ stream }} & 8192 > 0 THEN ({{ stream }} & 4095) | ({{ task }} & 61440)
    ELSE {{ task }}
  END::BIGINT AS task_id
{%- endmacro %}

{# Where each batch after the first begins, from the `flips` and `tasks` of one clock.
   It continues a WITH. #}
{% macro batch_starts(flips, tasks) -%}
{% set stream = STREAM | join(', ') %}
numbered AS (
    SELECT
      {{ stream }},
      tick,
      task_id,
      task_id > 0 AND flip_number <> {{ codes.DESTROYED_STREAM_FLIP }} AS is_late,
      (row_number() OVER in_order)::INTEGER AS batch_id,
      lag(tick, 1, 0) OVER in_order AS previous_tick
    FROM {{ flips }} AS flip
    SEMI JOIN (FROM {{ ref('sources.msprof.metadata.hosts') }} WHERE has_flips) AS host USING (capture_id)
    WINDOW in_order AS (PARTITION BY {{ stream }} ORDER BY tick, task_id)
  ),

  -- Threads race at a wrap, so the tasks with the lowest new ids can precede their flip.
  last_old_tasks AS (
    SELECT flip.capture_id, flip.device_id, flip.stream_id, flip.batch_id, max(task.tick) AS tick
    FROM (
      FROM {{ tasks }} AS task
      SEMI JOIN (FROM numbered WHERE is_late) AS flip USING ({{ stream }})
    ) AS task
    ASOF JOIN numbered AS flip
      ON {{ rows.same('task', 'flip', STREAM) }}
      AND task.tick <= flip.tick
    WHERE task.task_id >= flip.task_id
    GROUP BY ALL
  )

SELECT
  {{ stream }},
  -- The batch holds the tasks after this tick.
  CASE
    WHEN flip.is_late THEN coalesce(old.tick, flip.previous_tick)
    ELSE flip.tick
  END AS after_tick,
  -- How often the stream's task ids have begun again.
  max(batch_id) AS batch_id
FROM numbered AS flip
LEFT JOIN last_old_tasks AS old USING ({{ stream }}, batch_id)
GROUP BY ALL
{%- endmacro %}

{% macro join_batch(batches, task, tick) -%}
ASOF LEFT JOIN {{ batches }} AS batch
    ON {{ rows.same(task, 'batch', STREAM) }}
    AND {{ task }}.{{ tick }} > batch.after_tick
{%- endmacro %}
