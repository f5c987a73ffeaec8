-- The tasks of communication ops. Those of an AI CPU kernel join the op that the host launched the
-- kernel in. If there is none, they are the communication of a fused op, named after the kernel.
-- Grain: one row per execution of such a task.
-- Key: capture_id, task_index.
-- Storage: temporary.
{% import 'sources/msprof/macros/facts.sql' as facts %}
{% import 'macros/intervals.sql' as intervals %}
{% set details = facts.HOP | reject('eq', 'plane_id') | join(', ') %}
WITH
  from_host AS (
    FROM {{ ref('sources.msprof.communication.host_tasks') }}
  ),

  from_aicpu AS (
    FROM {{ ref('sources.msprof.communication.aicpu_tasks') }}
  ),

  calls AS (
    SELECT capture_id, thread_id, call_index, begin_tick, end_tick
    FROM {{ ref('sources.msprof.host.launch_scopes') }} AS scope
    SEMI JOIN {{ ref('raw.mc2_comm_info') }} AS info USING (capture_id)
  ),

  kernel_launches AS (
    SELECT capture_id, thread_id, call_index, end_tick AS tick
    FROM calls SEMI JOIN from_aicpu USING (capture_id, call_index)
  ),

  op_launches AS (
    FROM calls SEMI JOIN (FROM from_host WHERE is_master) AS hop USING (capture_id, call_index)
  ),

  parents AS (
    SELECT point.capture_id, point.call_index, enclosing.call_index AS parent_index
    {{ intervals.from_enclosed('kernel_launches', 'op_launches') }}
  ),

  all_hops AS (
    SELECT *, is_master AS spans_op, false AS is_from_aicpu FROM from_host
    UNION ALL BY NAME
    SELECT
      capture_id, task_index, device_id, run_number, is_replay, start_ns, end_ns, op_record_offset,
      {{ details | wordwrap(94) | indent(6) }},
      coalesce(parent_index, call_index) AS call_index,
      CASE WHEN parent_index IS NULL THEN kernel_index END AS fused_kernel_index,
      CASE WHEN parent_index IS NULL THEN kind_id END AS kind_id,
      CASE WHEN parent_index IS NULL THEN submitted_ns END AS submitted_ns,
      hop.is_master AND (parent_index IS NULL OR NOT is_first) AS is_master,
      hop.is_master AND parent_index IS NULL AS spans_op,
      true AS is_from_aicpu,
      -- The host's own tasks have plane 0.
      (plane_id + (parent_index IS NOT NULL)::INTEGER)::UINTEGER AS plane_id
    FROM from_aicpu AS hop
    LEFT JOIN parents USING (capture_id, call_index)
  )

SELECT
  *,
  -- The first task of the same execution of the op.
  min(task_index) OVER (
    PARTITION BY capture_id, device_id, call_index, run_number, fused_kernel_index
  ) AS collective_index
FROM all_hops
