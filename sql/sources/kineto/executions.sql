-- The tasks, each with the call that has its correlation id. All of a graph's have that of the
-- call which replayed it.
-- Grain: one row per task.
-- Key: capture_id, task_index.
-- Storage: temporary.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/kineto/macros/events.sql' as events %}
WITH
  tasks AS (
    SELECT
      task.capture_id, row_index AS task_index, device_id::INTEGER AS device_id, task_kind_id,
      TRY_CAST(tid AS INTEGER) AS stream_id, start_ns, duration_ns, correlation_id
    FROM {{ ref('sources.kineto.task_events') }} AS task
    JOIN {{ ref('sources.kineto.task_names') }} AS kind
      ON {{ rows.same_facts('task', 'kind', events.TASK_FACTS) }}
  )

SELECT tasks.*, call_index, thread_id, called_ns, returned_ns, external_id, is_graph, is_kernel
FROM tasks
LEFT JOIN {{ ref('sources.kineto.launches') }} AS launch USING (capture_id, correlation_id)
