-- The executions, each with its submission and its kind.
-- Into: core.tasks.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
SELECT
  task.capture_id,
  task.task_index,
  task.device_id,
  task.stream_id,
  task.task_id,
  task.batch_id,
  task.last_context_id,
  kind.task_kind_id,
  task.start_ns,
  task.end_ns - task.start_ns AS duration_ns,
  task.is_replay,
  replayed.run_number AS replay_number,
  task.call_index,
  task.thread_id,
  task.start_ns - task.submitted_ns AS queued_ns
FROM {{ ref('sources.msprof.matching.matches') }} AS task
LEFT JOIN {{ ref('sources.msprof.graphs.replayed_tasks') }} AS replayed
  USING (capture_id, task_index)
JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS kind
  ON {{ rows.same_facts('task', 'kind', facts.EXECUTION) }}
ORDER BY task.capture_id, task.start_ns, task.task_index
