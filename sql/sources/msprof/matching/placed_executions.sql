-- Each execution with the batch that the host would give it. The scheduler's own track stands in
-- only for tasks that the log lacks.
-- Grain: one row per execution of a task or sub-task.
-- Key: capture_id, task_index.
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% set task = ids.TASK | join(', ') %}
WITH
  stand_ins AS NOT MATERIALIZED (
    FROM {{ ref('sources.msprof.device.executions') }} WHERE is_stand_in
  ),

  logged AS NOT MATERIALIZED (
    FROM {{ ref('sources.msprof.device.executions') }} WHERE NOT is_stand_in
  ),

  kept AS NOT MATERIALIZED (
    FROM logged
    UNION ALL
    FROM stand_ins
    ANTI JOIN (FROM logged SEMI JOIN stand_ins USING ({{ task }})) AS doubled USING ({{ task }})
  )

SELECT
  execution.* EXCLUDE (batch_id),
  -- Negative, so that it meets no launch, if its stream is doubtful and none fits it.
  CASE
    WHEN repaired.task_index IS NULL THEN execution.batch_id
    ELSE coalesce(repaired.batch_id, -1 - execution.batch_id)
  END AS batch_id,
  -- The batch as the device counted it.
  execution.batch_id AS logged_batch_id,
  -- Whether launches have its ids, but none fits it.
  coalesce(repaired.has_namesake AND repaired.batch_id IS NULL, false) AS is_unplaced
FROM kept AS execution
LEFT JOIN {{ ref('sources.msprof.matching.repaired_batches') }} AS repaired
  USING (capture_id, task_index)
