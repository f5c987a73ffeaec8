{# Stream, task and batch ids. #}
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/codes.sql' as codes %}

{% set STREAM = ['capture_id', 'device_id', 'stream_id'] %}
{% set TASK = STREAM + ['task_id', 'batch_id'] %}

{% macro is_unswapped(record, sqe_type) -%}
{{ sqe_type }} IN (3, 4) OR {{ record }}.stream_word & 32768 = 0
{%- endmacro %}

{# The device swaps or mixes the two id words for some tasks, and flags that in the stream word. #}
{% macro decoded(record, device, sqe_type='0') -%}
-- The stream that ran the task.
  CASE
    WHEN {{ device }}.has_expanded_ids THEN CASE
      WHEN {{ is_unswapped(record, sqe_type) }} THEN {{ record }}.stream_word & 32767
      ELSE {{ record }}.task_word & 32767
    END
    WHEN {{ record }}.stream_word & 12288 = 8192 THEN {{ record }}.task_word & 2047
    ELSE {{ record }}.stream_word & 2047
  END::INTEGER AS stream_id,
  -- The task's number on its stream, which wraps.
  CASE
    WHEN {{ device }}.has_expanded_ids THEN CASE
      WHEN {{ is_unswapped(record, sqe_type) }} THEN {{ record }}.task_word
      ELSE ({{ record }}.task_word & 32768) | ({{ record }}.stream_word & 32767)
    END
    WHEN {{ record }}.stream_word & 4096 > 0
      THEN ({{ record }}.task_word & 8191) | ({{ record }}.stream_word & 57344)
    WHEN {{ record }}.stream_word & 8192 > 0
      THEN ({{ record }}.stream_word & 4095) | ({{ record }}.task_word & 61440)
    ELSE {{ record }}.task_word
  END::BIGINT AS task_id
{%- endmacro %}

{# Where each batch after the first begins, from the `flips` and `tasks` of one clock. #}
{% macro batch_starts(flips, tasks) -%}
{% set stream = STREAM | join(', ') %}
WITH
  numbered AS (
    SELECT
      {{ stream }},
      tick,
      task_id,
      task_id > 0 AND flip_number <> {{ codes.DESTROYED_STREAM_FLIP }} AS is_late,
      (row_number() OVER in_order)::INTEGER AS batch_id,
      lag(tick, 1, 0) OVER in_order AS previous_tick
    FROM {{ flips }} AS flip
    SEMI JOIN (FROM {{ ref('sources.msprof.metadata.hosts') }} WHERE has_flips) AS host
      USING (capture_id)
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

{# Each of `records`, which have a `tick`, with its `batch_id`. #}
{% macro batched(records, batches) -%}
SELECT record.*, coalesce(batch.batch_id, 0) AS batch_id
    FROM {{ records }} AS record
    ASOF LEFT JOIN {{ batches }} AS batch
      ON {{ rows.same('record', 'batch', STREAM) }}
      AND record.tick > batch.after_tick
{%- endmacro %}
