-- How much of each communication op was waiting for other ranks, and how much was the transfer.
-- Kernels that communicate, such as `MoeDistributeDispatch`, have rows too. The ranks' clocks need
-- not agree.
-- Grain: one row per execution on a device.
-- Key: collective_key, task_key.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.owner('owner') }},
  -- The execution; joins `collectives`. NULL for a kernel.
  CASE WHEN NOT op.is_kernel THEN {{ columns.key('collective', 'op', 'op_index') }} END
    AS collective_key,
  -- The execution of a kernel that communicates; joins `kernels`. NULL for a collective.
  CASE WHEN op.is_kernel THEN {{ columns.key('task', 'op', 'op_index') }} END AS task_key,
  -- A collective's name, or a kernel's type.
  op.name,
  -- The op's type; NULL at profiling level 0.
  op.op_type,
  -- What it does, such as `all_reduce` or `send`.
  op.kind,
  -- The name of the communication group.
  op.group_name,
  -- What the group is for: `TP`, `PP`, `DP`, `EP` or `CP`. NULL if nothing shows it.
  op.role AS group_role,
  -- The ranks in the group.
  op.rank_count,
  {{ columns.placed_step('step') }},
  {{ columns.times('op.start_ns', 'op.duration_ns', 'owner.origin_ns') }},
  -- Its time before the last rank had arrived.
  op.wait_ns,
  -- The rest of its time. NULL if that can hold more waiting.
  op.transfer_ns,
  -- `ranks` if all of its ranks were compared. `tasks` if its own tasks show the wait. `partial` if
  -- `wait_ns` is only the least that it waited. NULL if nothing shows it.
  op.basis,
  -- The rank of the job that arrived last. With ranks missing, the one that it waited for longest.
  op.last_rank,
  -- Whether it is the device's first. Its wait can hold the time between the profilers' starts.
  op.is_first,
  -- The size of its data, as in `collectives`.
  op.size_bytes,
  -- What a rank must send for it over `transfer_ns`, in 10^9 bytes a second. For an all-reduce over
  -- n ranks that is 2(n - 1)/n times its size. Without the sizes, it is what its tasks moved.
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
