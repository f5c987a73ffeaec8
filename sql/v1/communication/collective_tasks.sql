-- The transfers, waits and signals that make up communication ops.
-- Grain: one row per execution of such a task.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('task') }},
  -- Identifies the execution; joins `tasks`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  -- Its op; joins `collectives`.
  {{ columns.key('collective', 'part', 'collective_index') }} AS collective_key,
  {{ columns.device('task') }},
  -- What it does, such as `Memcpy`, `Reduce_Inline`, `RDMASend` or `Notify_Wait`.
  kind.name,
  -- Whether it is one of the tasks that give the op its span.
  part.is_master,
  -- The plane, which is one of the op's parallel sequences of tasks.
  kind.plane_id,
  {{ columns.task_ids('task') }},
  -- This device's rank within the group.
  kind.local_rank,
  -- The rank at the other end; NULL for a local task.
  kind.remote_rank,
  -- The physical link, such as `HCCS`, `PCIE` or `ROCE`.
  kind.link,
  -- `SDMA`, `RDMA`, `LOCAL` and so on.
  kind.transport,
  -- The element type.
  kind.data_type,
  -- What it moved.
  kind.size_bytes,
  -- That over its duration, in 10^9 bytes a second. An RDMA payload has the figure of its burst.
  coalesce(part.rdma_gb_per_s, nullif(kind.size_bytes, 0) / nullif(task.duration_ns, 0))
    AS bandwidth_gb_per_s,
  -- The signal that it waits for or sends.
  kind.notify_id,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'host.start_ns') }},
  {{ columns.step('task') }}
FROM {{ ref('core.collective_tasks') }} AS part
JOIN {{ ref('derived.tasks') }} AS task USING (capture_id, task_index)
JOIN {{ ref('core.collective_task_kinds') }} AS kind USING (capture_id, collective_task_kind_id)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
