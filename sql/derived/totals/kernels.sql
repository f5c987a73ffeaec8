-- The kernels of each device, added up by what they have in common.
-- Grain: one row per device, stream and description of a kernel.
-- Key: capture_id, device_id, stream_id, task_kind_id.
{% import 'macros/answers.sql' as answers %}
WITH
  totals AS (
    SELECT
      {{ answers.DEVICE }}, stream_id, task_kind_id,
      count(*) AS execution_count,
      sum(duration_ns)::BIGINT AS total_ns,
      max(duration_ns) AS max_ns
    FROM {{ ref('sources.msprof.matching.tasks') }}
    WHERE execution_index IS NOT NULL
    GROUP BY ALL
  )

SELECT
  totals.*,
  op_name,
  coalesce(op_type, op_name, {{ answers.UNNAMED }}) AS op,
  core_type,
  block_count,
  -- Whether it only carries out a communication op.
  role <> 'compute' OR core_type IS NOT DISTINCT FROM 'AI_CPU' AND stream.stream_id IS NOT NULL
    AS is_helper,
  -- Whether it computes on the cube or vector cores.
  regexp_matches(core_type, 'CORE$|^MIX') AND NOT is_helper AS is_on_cores
FROM totals
JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS op USING (capture_id, task_kind_id)
LEFT JOIN (SELECT DISTINCT capture_id, stream_id FROM {{ ref('sources.msprof.aicpu.kernel_streams') }}) AS stream
  USING (capture_id, stream_id)
