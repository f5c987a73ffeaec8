-- The communication tasks that the host submitted, with what HCCL recorded about each.
-- Grain: one row per execution of such a task. Of a task with sub-tasks, only those count.
-- Key: capture_id, task_index.
{% import 'sources/msprof/macros/calls.sql' as calls %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
WITH
  scopes AS NOT MATERIALIZED (
    FROM {{ ref('sources.msprof.host.launch_scopes') }}
    WHERE level = {{ codes.COMMUNICATION_LEVEL }}
  ),

  context_ranges AS (
    FROM {{ ref('raw.context_id_info') }} WHERE level = {{ codes.COMMUNICATION_LEVEL }}
  ),

  calls_with_subtasks AS (
    SELECT DISTINCT capture_id, call_index, true AS has_subtasks
    FROM ({{ calls.enclosed('context_ranges', 'scopes') }})
  ),

  placed_records AS (
    {{ calls.enclosed(ref('raw.hccl_info'), 'scopes') }}
  ),

  records AS (
    SELECT
      capture_id,
      call_index AS communication_index,
      CASE WHEN has_subtasks THEN context_id ELSE {{ codes.NONE }} END::UINTEGER AS context_id,
      max(stream_offset) AS stream_offset
    FROM placed_records
    LEFT JOIN calls_with_subtasks USING (capture_id, call_index)
    GROUP BY 1, 2, 3
  )

SELECT
  capture_id,
  task.task_index,
  task.device_id,
  task.call_index,
  coalesce(replayed.run_number, 1) AS run_number,
  task.submission_kind_id,
  op.is_master,
  task.is_replay,
  task.start_ns,
  task.end_ns,
  task.submitted_ns,
  info.{{ facts.HCCL_TASK | join(',\n  info.') }}
FROM {{ ref('sources.msprof.matching.matches') }} AS task
JOIN (
  FROM {{ ref('sources.msprof.host.submitted_ops') }}
  WHERE is_communication AND node_name IS NOT NULL
) AS op
  USING (capture_id, submission_kind_id)
LEFT JOIN (
  SELECT capture_id, task_index, run_number FROM {{ ref('sources.msprof.graphs.replayed_tasks') }}
)
  AS replayed USING (capture_id, task_index)
LEFT JOIN records USING (capture_id, communication_index, context_id)
LEFT JOIN (SELECT * EXCLUDE (context_id) FROM {{ ref('raw.hccl_info') }}) AS info
  USING (capture_id, stream_offset)
WHERE NOT task.has_subtasks
