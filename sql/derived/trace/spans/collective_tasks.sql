-- The Communication process: the tasks of collectives, a lane for each plane of a group.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Needs: core.collective_tasks.
{% import 'macros/trace.sql' as trace %}
WITH
  kinds AS (
    SELECT *, {{ trace.string('name') }} AS name_json
    FROM {{ ref('core.collective_task_kinds') }} AS kind
    SEMI JOIN (FROM {{ ref('core.processes') }} WHERE profiling_level IS DISTINCT FROM 0) AS host
      USING (capture_id)
    WHERE name IS NOT NULL AND plane_id < 1024
  )

SELECT
  capture_id,
  {{ trace.span_id('collective_task', 'task_index') }} AS span_id,
  pid,
  group_tid + plane_id + 1 AS tid,
  kinds.name,
  name_json,
  task.start_ns,
  task.duration_ns,
  concat(
    '{', trace_args || ',', '"stream id":' || stream_id || ',', '"task id":' || task_id || ',',
    '"context id":', coalesce(context_id, {{ trace.NO_ID }}),
    ',"bandwidth(GB/s)":',
    coalesce(rdma_gb_per_s, kinds.size_bytes / nullif(task.duration_ns, 0), 0),
    ',"model id":', coalesce(op.model_id, {{ trace.NO_ID }}), '}'
  ) AS args
FROM {{ ref('core.tasks') }} AS task
JOIN {{ ref('core.collective_tasks') }} AS part USING (capture_id, task_index)
JOIN kinds USING (capture_id, collective_task_kind_id)
JOIN {{ ref('derived.trace.laned_collectives') }} AS op USING (capture_id, collective_index)
JOIN {{ ref('core.task_kinds') }} AS task_kind USING (capture_id, task_kind_id)
