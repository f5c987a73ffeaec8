-- The HCCL tasks that make up communication operators: transfers, waits and signals.
-- Grain: one row per execution of an HCCL task.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('task') }},
  -- Identifies the execution of the task; joins `tasks`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  -- The communication operator that the task belongs to; joins `collectives`.
  {{ columns.key('collective', 'part', 'collective_index') }} AS collective_key,
  {{ columns.device('task') }},
  -- What the task does, such as `Memcpy`, `Reduce_Inline`, `RDMASend` or `Notify_Wait`.
  kind.name,
  -- Whether this is a master task. The master tasks determine the start and the end of the
  -- communication operator.
  part.is_master,
  -- The plane of the task. A plane is one of the parallel task sequences of a communication
  -- operator.
  kind.plane_id,
  {{ columns.task_ids('task') }},
  -- The rank of this device within the communication group.
  kind.local_rank,
  -- The rank of the device at the other end, within the communication group. NULL for a local task.
  kind.remote_rank,
  -- The type of the physical link, such as `HCCS`, `PCIE` or `ROCE`.
  kind.link,
  -- The transport type, such as `SDMA`, `RDMA` or `LOCAL`.
  kind.transport,
  -- The data type of the elements.
  kind.data_type,
  -- The number of bytes that the task moved.
  kind.size_bytes,
  -- `size_bytes` divided by the duration, in GB/s (10^9 bytes per second). For an RDMA payload, it
  -- is the bandwidth of the whole burst that the payload belongs to.
  coalesce(part.rdma_gb_per_s, nullif(kind.size_bytes, 0) / nullif(task.duration_ns, 0))
    AS bandwidth_gb_per_s,
  -- The id of the Notify signal that the task waits for or sends.
  kind.notify_id,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'host.start_ns') }},
  {{ columns.step('task') }}
FROM {{ ref('core.collective_tasks') }} AS part
JOIN {{ ref('derived.tasks') }} AS task USING (capture_id, task_index)
JOIN {{ ref('core.collective_task_kinds') }} AS kind USING (capture_id, collective_task_kind_id)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
