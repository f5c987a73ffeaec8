-- The AI CPU kernels that may put communication tasks on streams. In a graph they leave their
-- group's stream, and only their name tells them.
-- Grain: one row per execution of such a kernel.
-- Key: capture_id, task_index.
{% import 'sources/msprof/macros/codes.sql' as codes %}
WITH
  ops AS (
    SELECT capture_id, submission_kind_id, ends_with(op_name, 'AicpuKernel') AS has_telling_name
    FROM {{ ref('sources.msprof.host.submitted_ops') }} AS op
    SEMI JOIN {{ ref('raw.mc2_comm_info') }} AS info USING (capture_id)
    WHERE runtime_core_type = 'AI_CPU' AND op_name <> 'hcomAicpuInit'
  )

SELECT
  capture_id, device_id, task_index, stream_id, call_index, submission_kind_id, is_replay, start_ns,
  end_ns, submitted_ns, coalesce(run_number, 1) AS run_number
FROM {{ ref('sources.msprof.matching.matches') }} AS task
JOIN ops USING (capture_id, submission_kind_id)
LEFT JOIN (
  SELECT capture_id, task_index, run_number FROM {{ ref('sources.msprof.graphs.replayed_tasks') }}
)
  USING (capture_id, task_index)
WHERE context_id = {{ codes.NONE }} AND (has_telling_name OR is_on_group_stream)
