-- Each execution with the batch that the host would give it. The scheduler's own track stands in
-- only for tasks that the log lacks.
-- Grain: one row per execution of a task or sub-task.
-- Key: capture_id, task_index.
{% import 'macros/task_ids.sql' as ids %}
{% set task = ids.TASK | join(', ') %}
WITH
  stand_ins AS NOT MATERIALIZED (
    FROM {{ ref('model.executions') }} WHERE is_stand_in
  ),

  logged AS NOT MATERIALIZED (
    FROM {{ ref('model.executions') }} WHERE NOT is_stand_in
  ),

  kept AS NOT MATERIALIZED (
    FROM logged
    UNION ALL
    FROM stand_ins
    ANTI JOIN (FROM logged SEMI JOIN stand_ins USING ({{ task }})) AS doubled USING ({{ task }})
  )

SELECT
  execution.* REPLACE (coalesce(repaired.batch_id, execution.batch_id) AS batch_id),
  -- The batch as the device counted it.
  execution.batch_id AS logged_batch_id,
  -- Whether its stream's batches are doubtful and no launch fits it, whatever its batch says.
  repaired.task_index IS NOT NULL AND repaired.batch_id IS NULL AS is_unplaced
FROM kept AS execution
LEFT JOIN {{ ref('model.repaired_batches') }} AS repaired USING (capture_id, task_index)
