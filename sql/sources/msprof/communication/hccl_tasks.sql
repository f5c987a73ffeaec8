-- The tasks of communication ops. Those of an AI CPU kernel join the op that the host launched the
-- kernel in. If there is none, they are the communication of a fused op, named after the kernel.
-- Grain: one row per execution of such a task.
-- Key: capture_id, task_index.
-- Storage: temporary.
-- Needs: raw.mc2_comm_info or sources.msprof.host.submitted_ops(is_communication=true).
{% import 'sources/msprof/macros/calls.sql' as calls %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
{% set details = facts.HCCL_TASK | reject('eq', 'plane_id') | join(', ') %}
WITH
  from_host AS (
    FROM {{ ref('sources.msprof.communication.host_tasks') }}
  ),

  from_aicpu AS (
    FROM {{ ref('sources.msprof.communication.aicpu_tasks') }}
  ),

  scopes AS (
    FROM {{ ref('sources.msprof.host.launch_scopes') }} AS scope
    SEMI JOIN {{ ref('raw.mc2_comm_info') }} AS info USING (capture_id)
  ),

  kernel_launches AS (
    SELECT capture_id, thread_id, call_index AS launch_index, end_tick AS tick
    FROM scopes SEMI JOIN from_aicpu USING (capture_id, call_index)
  ),

  op_launches AS (
    FROM scopes SEMI JOIN (FROM from_host WHERE is_master) AS task USING (capture_id, call_index)
  ),

  parents AS (
    SELECT capture_id, launch_index AS call_index, enclosed.call_index AS parent_index
    FROM ({{ calls.enclosed('kernel_launches', 'op_launches') }}) AS enclosed
  ),

  all_tasks AS (
    SELECT *, is_master AS spans_op, false AS is_from_aicpu FROM from_host
    UNION ALL BY NAME
    SELECT
      capture_id, task_index, device_id, run_number, is_replay, start_ns, end_ns, op_record_offset,
      {{ details | wordwrap(94) | indent(6) }},
      coalesce(parent_index, call_index) AS call_index,
      CASE WHEN parent_index IS NULL THEN kernel_index END AS fused_kernel_index,
      CASE WHEN parent_index IS NULL THEN submission_kind_id END AS submission_kind_id,
      CASE WHEN parent_index IS NULL THEN submitted_ns END AS submitted_ns,
      task.is_master AND (parent_index IS NULL OR NOT is_first) AS is_master,
      task.is_master AND parent_index IS NULL AS spans_op,
      true AS is_from_aicpu,
      -- The host's own tasks have plane 0.
      (plane_id + (parent_index IS NOT NULL)::INTEGER)::UINTEGER AS plane_id
    FROM from_aicpu AS task
    LEFT JOIN parents USING (capture_id, call_index)
  )

SELECT
  *,
  -- The first task of the same execution of the op.
  min(task_index) OVER (
    PARTITION BY capture_id, device_id, call_index, run_number, fused_kernel_index
  ) AS collective_index
FROM all_tasks
