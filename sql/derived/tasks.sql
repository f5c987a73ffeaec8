-- The tasks, each with its step.
-- Grain: one row per execution of a task or sub-task.
-- Key: capture_id, task_index.
SELECT task.*, step.step_index
FROM {{ ref('core.tasks') }} AS task
LEFT JOIN {{ ref('derived.steps.task_steps') }} AS step USING (capture_id, task_index)
