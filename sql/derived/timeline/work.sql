-- What keeps a device busy: kernels, collectives and copies. Events and waits do not.
-- Grain: one row per execution. A collective has its first task's index, and no kind.
-- Key: none.
-- Storage: temporary.
{% set KIND = "ENUM ('op', 'communication', 'copy', 'unnamed')" %}
SELECT
  capture_id, device_id, task_index, task_kind_id, step_index, start_ns,
  start_ns + duration_ns AS end_ns,
  -- From the runtime putting it on its stream to its start. A replay was not queued by itself.
  CASE WHEN NOT is_replay THEN queued_ns END AS queued_ns,
  CASE WHEN is_replay OR call_index IS NOT NULL THEN replay_number END AS replay_number,
  -- `unnamed` is a kernel that is no known op.
  CASE
    WHEN role <> 'compute' THEN role
    WHEN is_op THEN 'op'
    ELSE 'unnamed'
  END::{{ KIND }} AS kind,
  model_id
FROM {{ ref('derived.tasks') }} AS task
JOIN (FROM {{ ref('core.task_kinds') }} WHERE role IN ('compute', 'communication', 'copy')) AS kinds
  USING (capture_id, task_kind_id)
UNION ALL
SELECT
  op.capture_id, op.device_id, op.collective_index, NULL, task.step_index, op.start_ns,
  op.start_ns + op.duration_ns,
  CASE WHEN NOT op.is_replay THEN op.start_ns - (task.start_ns - task.queued_ns) END,
  CASE WHEN op.is_replay THEN task.replay_number END,
  'communication'::{{ KIND }},
  kinds.model_id
FROM {{ ref('derived.tasks') }} AS task
JOIN {{ ref('core.collectives') }} AS op
  ON task.capture_id = op.capture_id AND task.task_index = op.collective_index
JOIN {{ ref('core.task_kinds') }} AS kinds
  ON task.capture_id = kinds.capture_id AND task.task_kind_id = kinds.task_kind_id
