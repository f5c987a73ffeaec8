-- From an event's record to its wait. No record names the event, so it goes by time. A wait that
-- was held up ended with its record; any other is for the last that was submitted before it.
-- Where events are not recorded as tasks, any task can be the signal.
{% import 'commands/graph/macros/graph.sql' as graph %}
{% from 'macros/thresholds.sql' import threshold %}
{% set BLOCKED_NS = threshold('replay', 'blocked_ns') %}
WITH
  tasks AS MATERIALIZED (
    SELECT
      task_number, leg_id, lane_id, capture_id, thread_id, kind, is_collective, has_launches,
      submitted_ns, released_ns, end_ns,
      greatest(previous_end_ns, submitted_ns + lag_ns, graph.end_ns) AS ready_ns,
      coalesce(released_ns - ready_ns > {{ BLOCKED_NS }}, true) AS is_blocked,
      bool_or(kind = 'record') OVER (PARTITION BY leg_id) AS has_records
    FROM {{ ref('commands.graph.tasks') }}
  ),

  told_to_wait AS (
    SELECT task.task_number
    FROM (FROM {{ ref('commands.graph.calls') }} WHERE NOT is_sync) AS wait_call
    ASOF JOIN (FROM tasks WHERE NOT has_records) AS task
      ON wait_call.capture_id = task.capture_id AND wait_call.thread_id = task.thread_id
      AND wait_call.start_ns <= task.submitted_ns
  ),

  waiters AS MATERIALIZED (
    FROM tasks
    WHERE kind = 'wait' OR is_collective AND NOT has_records
      OR task_number IN (FROM told_to_wait)
  ),

  signals AS MATERIALIZED (
    FROM tasks WHERE kind = 'record' OR NOT has_records AND kind <> 'wait'
  ),

  last_ended AS (
    {{ graph.last_elsewhere('waiters', 'released_ns', 'signals', 'end_ns') }}
  ),

  last_submitted AS (
    {{ graph.last_elsewhere('waiters', 'submitted_ns', 'signals', 'submitted_ns') }}
  ),

  recorded AS MATERIALIZED (
    SELECT
      task_number,
      CASE WHEN coalesce(ended.signal.submitted_ns <= submitted_ns, true) THEN ended.signal END
        AS by_end,
      CASE WHEN submitted.signal.end_ns <= released_ns THEN submitted.signal END AS by_submission,
      CASE
        WHEN is_blocked AND (by_end).end_ns > ready_ns THEN by_end
        ELSE coalesce(by_submission, by_end)
      END AS signal
    FROM waiters
    LEFT JOIN last_ended AS ended USING (task_number)
    LEFT JOIN last_submitted AS submitted USING (task_number)
  ),

  -- Such as the wait for a graph's end, or a kernel behind an event that nothing recorded.
  still_blocked AS MATERIALIZED (
    SELECT tasks.*, greatest(ready_ns, signal.end_ns) AS since_ns
    FROM tasks
    LEFT JOIN recorded USING (task_number)
    WHERE coalesce(released_ns - since_ns > {{ BLOCKED_NS }}, true)
      AND (kind = 'wait' OR NOT has_records OR NOT has_launches OR is_collective)
  ),

  others AS (
    FROM tasks SEMI JOIN still_blocked USING (leg_id)
  ),

  releases AS (
    {{ graph.last_elsewhere('still_blocked', 'released_ns', 'others', 'end_ns') }}
  ),

  pairs AS (
    SELECT task_number, signal FROM recorded WHERE signal IS NOT NULL
    UNION ALL
    SELECT task_number, signal
    FROM releases
    JOIN still_blocked USING (task_number)
    WHERE coalesce(signal.end_ns > since_ns, true) AND (
      NOT has_launches OR released_ns - signal.end_ns <= {{ threshold('idle_gaps', 'short_ns') }}
      AND (kind = 'wait' OR coalesce(signal.submitted_ns <= submitted_ns, true))
    )
  )

SELECT task_number, signal.task_number AS signal_number, signal.end_ns AS signal_ns
FROM pairs
