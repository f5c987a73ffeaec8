-- The tasks. The trace does not say when in its call a task was submitted. It is taken to be as
-- late as can be, since a slow call, such as one that loads its kernel, is the host's delay.
-- Into: core.tasks.
{% import 'macros/calls.sql' as calls %}
WITH
  replays AS (
    SELECT
      capture_id, call_index,
      row_number() OVER (PARTITION BY capture_id ORDER BY called_ns, call_index) AS replay_number
    FROM {{ ref('sources.kineto.launches') }}
    WHERE is_graph
  )

SELECT
  capture_id, task_index, device_id, stream_id, task_kind_id, start_ns, duration_ns, call_index,
  thread_id, replay_number,
  CASE
    WHEN call_index IS NOT NULL
      THEN start_ns - {{ calls.submitted_ns('called_ns', 'returned_ns', 'start_ns') }}
  END AS queued_ns
FROM {{ ref('sources.kineto.executions') }} AS task
LEFT JOIN replays USING (capture_id, call_index)
