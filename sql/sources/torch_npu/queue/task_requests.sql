-- Where Python asked for each task. No id is shared with CANN, so that hop goes by time.
-- Grain: one row per execution that has a launch of its own.
-- Key: capture_id, task_index.
-- Storage: stored.
{% import 'macros/torch.sql' as torch %}
WITH
  launches AS (
    SELECT
      capture_id,
      task.task_index,
      task.thread_id::BIGINT AS thread_id,
      coalesce(api_call.start_ns, task.submitted_ns) AS at_ns
    FROM {{ ref('sources.msprof.matching.matches') }} AS task
    SEMI JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
    LEFT JOIN {{ ref('sources.msprof.host.calls') }} AS api_call USING (capture_id, call_index)
    WHERE NOT task.is_replay AND task.submitted_ns IS NOT NULL
  )

{{ torch.asked('launches') }}
