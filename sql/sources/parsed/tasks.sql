-- The executions, each with its launch and its kind. No file says which are replays: they are the
-- tasks of a model's stream whose ids come again and again.
-- Into: core.tasks.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/parsed/macros/facts.sql' as facts %}
WITH
  repeats AS (
    SELECT
      capture_id, task_index, device_id, model_id, stream_id,
      row_number() OVER (
        PARTITION BY capture_id, device_id, model_id, stream_id, task_id, context_id, name
        ORDER BY start_ns
      )::INTEGER AS replay_number
    FROM {{ ref('sources.parsed.merging.launched_tasks') }}
    WHERE model_id IS NOT NULL AND task_id IS NOT NULL
  ),

  replays AS (
    SELECT capture_id, task_index, replay_number, true AS is_replay
    FROM repeats
    WINDOW stream AS (PARTITION BY capture_id, device_id, model_id, stream_id)
    QUALIFY 3 * count(nullif(replay_number, 1)) OVER stream >= count(*) OVER stream
  )

SELECT
  task.capture_id, task.task_index, device_id, stream_id, task_id, batch_id, task_kind_id, start_ns,
  duration_ns, replay_number, call_index, thread_id, queued_ns,
  coalesce(is_replay, false) AS is_replay
FROM {{ ref('sources.parsed.merging.launched_tasks') }} AS task
LEFT JOIN replays USING (capture_id, task_index)
JOIN {{ ref('sources.parsed.merging.task_kinds') }} AS kind
  ON {{ rows.same_facts('task', 'kind', facts.TASK) }}
ORDER BY task.capture_id, start_ns, task.task_index
