-- The executions of ops, as the CSV files have them too.
-- Grain: one row per execution.
-- Key: capture_id, row_index.
-- Needs: raw.sqlite_task.
SELECT
  op.* EXCLUDE (global_task_id),
  task.row_index, device_id, stream_id, task_id, context_id, model_id, start_ns, duration_ns
FROM {{ ref('sources.parsed.sqlite.tasks') }} AS task
JOIN {{ ref('sources.parsed.sqlite.op_facts') }} AS op USING (capture_id, global_task_id)
WHERE op.name IS NOT NULL
