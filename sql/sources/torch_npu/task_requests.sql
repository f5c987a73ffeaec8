-- Where Python asked for each task. No id is shared with CANN, so that goes by time.
-- Into: core.task_requests.
{% import 'sources/torch_npu/macros/torch.sql' as torch %}
WITH
  launches AS (
    SELECT
      capture_id,
      task.task_index,
      task.thread_id::BIGINT AS thread_id,
      coalesce(api_call.start_ns, task.start_ns - task.queued_ns) AS at_ns
    FROM {{ ref('core.tasks') }} AS task
    LEFT JOIN {{ ref('core.calls') }} AS api_call USING (capture_id, call_index)
    WHERE NOT task.is_replay AND task.queued_ns IS NOT NULL
  )

{{ torch.requested('launches') }}
