-- The executions, each with its launch and its kind. A task of a model is a replay.
-- Into: core.tasks.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/parsed/macros/facts.sql' as facts %}
WITH
  replays AS (
    SELECT
      capture_id,
      task_index,
      row_number() OVER (
        PARTITION BY capture_id, device_id, model_id, stream_id, task_id, context_id, name
        ORDER BY start_ns
      )::INTEGER AS replay_number
    FROM {{ ref('sources.parsed.merging.launched_tasks') }}
    WHERE model_id IS NOT NULL AND task_id IS NOT NULL
  )

SELECT
  task.capture_id, task.task_index, device_id, stream_id, task_id, batch_id, task_kind_id, start_ns,
  duration_ns, replay_number, call_index, thread_id, queued_ns,
  task.model_id IS NOT NULL AND task.name IS DISTINCT FROM 'MODEL_EXECUTE' AS is_replay
FROM {{ ref('sources.parsed.merging.launched_tasks') }} AS task
LEFT JOIN replays USING (capture_id, task_index)
JOIN {{ ref('sources.parsed.merging.task_kinds') }} AS kind
  ON {{ rows.same_facts('task', 'kind', facts.TASK) }}
ORDER BY task.capture_id, start_ns, task.task_index
