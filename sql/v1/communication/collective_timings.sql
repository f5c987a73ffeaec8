-- The time of each communication operator, divided into waiting for other ranks and transferring
-- data. Kernels that communicate, such as `MoeDistributeDispatch`, also have rows. The clocks of
-- the ranks do not need to be synchronized.
-- Grain: one row per execution on a device.
-- Key: collective_key, task_key.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.owner('owner') }},
  -- The execution of a collective; joins `collectives`. NULL for a kernel.
  CASE WHEN NOT op.is_kernel THEN {{ columns.key('collective', 'op', 'op_index') }} END
    AS collective_key,
  -- The execution of a kernel that communicates; joins `kernels`. NULL for a collective.
  CASE WHEN op.is_kernel THEN {{ columns.key('task', 'op', 'op_index') }} END AS task_key,
  -- The name of the collective, or the operator type of a kernel.
  op.name,
  -- The operator type. NULL at profiling level 0.
  op.op_type,
  -- The kind of communication, such as `all_reduce` or `send`.
  op.kind,
  -- The name of the communication group.
  op.group_name,
  -- The kind of parallelism that the communication group is used for: `TP`, `PP`, `DP`, `EP` or
  -- `CP`. NULL if the capture does not show it.
  op.role AS group_role,
  -- The number of ranks in the communication group.
  op.rank_count,
  {{ columns.placed_step('step') }},
  {{ columns.times('op.start_ns', 'op.duration_ns', 'owner.origin_ns') }},
  -- The time that the operator waited before the last rank arrived. NULL if `basis` is NULL.
  op.wait_ns,
  -- The transfer time, which is `duration_ns` minus `wait_ns`. NULL if that remaining time can
  -- include more waiting.
  op.transfer_ns,
  -- How `wait_ns` was determined. `ranks`: all ranks of the operator were compared. `tasks`: the
  -- operator's own HCCL tasks show the wait. `partial`: `wait_ns` is only a lower limit. NULL if
  -- the capture does not show the wait.
  op.basis,
  -- The rank that arrived last, as a rank in the job. If some ranks are not loaded, it is the rank
  -- that this operator waited for longest.
  op.last_rank,
  -- Whether this is the first communication operator of the device. Its wait can include the
  -- difference between the times at which the ranks started profiling.
  op.is_first,
  -- The size of the operator's data, as in `collectives.size_bytes`.
  op.size_bytes,
  -- The bus bandwidth, in GB/s (10^9 bytes per second): the bytes that a rank must send, divided by
  -- `transfer_ns`. For an all-reduce over n ranks, a rank must send 2(n - 1)/n times `size_bytes`.
  -- If the sizes are unknown, the bytes that the HCCL tasks moved are used. NULL for an MC2
  -- operator.
  CASE WHEN NOT op.is_fused THEN coalesce(
    op.size_bytes * CASE
      WHEN op.kind = 'all_reduce' THEN 2 * (op.rank_count - 1) / op.rank_count
      WHEN op.kind IN ('all_gather', 'reduce_scatter') THEN op.rank_count - 1
      WHEN op.kind IN ('send', 'receive', 'broadcast', 'reduce') THEN 1
    END,
    op.moved_bytes
  ) / nullif(op.transfer_ns, 0) END AS bus_gb_per_s
FROM {{ ref('derived.communication.timings') }} AS op
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN {{ ref('derived.steps.task_steps') }} AS placed
  ON op.capture_id = placed.capture_id AND op.op_index = placed.task_index
LEFT JOIN {{ ref('derived.steps.steps') }} AS step
  ON op.capture_id = step.capture_id AND placed.step_index = step.step_index
