-- The collective that each task is a part of: the first to end after it, of those with the same
-- launch, or else of those of its group. It goes by the ends, since a task can wait from long
-- before.
-- Grain: one row per task of a collective.
-- Key: capture_id, task_index.
-- Storage: temporary.
-- Needs: sources.parsed.merging.listed_collectives.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/parsed/macros/facts.sql' as facts %}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
WITH
  ops AS MATERIALIZED (
    SELECT
      capture_id, device_id, connection_id, group_lane, row_index AS op_index,
      start_ns AS op_start_ns, start_ns + duration_ns + {{ parsed.SLACK_NS }} AS op_end_ns
    FROM {{ ref('sources.parsed.merging.listed_collectives') }}
    WHERE NOT is_foreign
  ),

  candidates AS MATERIALIZED (
    SELECT
      task.capture_id, task.task_index, task.device_id, task.start_ns, part.group_lane,
      task.start_ns + task.duration_ns AS end_ns,
      coalesce(part.connection_id, task.connection_id) AS connection_id,
      part.row_index IS NOT NULL AS is_described,
      task.has_subtasks IS TRUE AS is_wrapper
    FROM {{ ref('sources.parsed.merging.executions') }} AS task
    LEFT JOIN {{ ref('sources.parsed.merging.described_tasks') }} AS part
      ON task.capture_id = part.capture_id AND task.task_index = part.row_index
    WHERE is_described OR NOT is_op OR {{ facts.is_communicating('task') }}
  ),

  fits AS (
    {% for key in ('connection_id', 'group_lane') %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT task.*, op_index, op_start_ns, {{ loop.index }} AS preference
    FROM (FROM candidates WHERE {{ key }} IS NOT NULL) AS task
    ASOF JOIN ops AS op
      ON {{ rows.same('task', 'op', ['capture_id', 'device_id', key]) }}
      AND task.end_ns <= op.op_end_ns
    {% endfor %}
  ),

  chosen AS (
    SELECT DISTINCT ON (capture_id, task_index) * FROM fits
    ORDER BY capture_id, task_index, preference
  )

SELECT
  capture_id,
  task_index,
  op_index,
  is_wrapper,
  -- The task that its collective begins with.
  first(task_index) OVER (
    PARTITION BY capture_id, op_index ORDER BY is_wrapper, abs(start_ns - op_start_ns), task_index
  ) AS collective_index
FROM chosen
