-- Where PyTorch asked for each task: at its launch. Some releases give a call another number for
-- its thread than they give the operators, and then the operator's id shows which is meant.
-- Into: core.task_requests.
{% import 'sources/kineto/macros/events.sql' as events %}
WITH
  strays AS (
    SELECT capture_id, thread_id, external_id, called_ns
    FROM {{ ref('sources.kineto.executions') }} AS task
    ANTI JOIN (SELECT DISTINCT capture_id, thread_id FROM {{ ref('core.ranges') }}) AS known
      USING (capture_id, thread_id)
    WHERE external_id > 0
  ),

  aliases AS (
    SELECT capture_id, strays.thread_id, min(op.thread_id) AS own_thread_id
    FROM {{ ref('sources.kineto.events') }} AS op
    JOIN strays USING (capture_id, external_id)
    WHERE category IN {{ events.RANGES }} AND called_ns BETWEEN start_ns AND end_ns
    GROUP BY ALL
    HAVING min(op.thread_id) = max(op.thread_id)
  )

SELECT
  capture_id, task_index, coalesce(own_thread_id, thread_id) AS thread_id, called_ns AS requested_ns
FROM {{ ref('sources.kineto.executions') }} AS task
LEFT JOIN aliases USING (capture_id, thread_id)
WHERE call_index IS NOT NULL
