-- The transfers, waits and signals that make up communication ops.
-- Grain: one row per execution of such a task.
-- Key: task_key.
-- Version: 1.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('task') }},
  -- Identifies the execution; joins `tasks`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  -- Its op; joins `collectives`.
  {{ columns.key('collective', 'hop', 'collective_index') }} AS collective_key,
  {{ columns.device('task') }},
  -- What it does, such as `Memcpy`, `Reduce_Inline`, `RDMASend` or `Notify_Wait`.
  kind.name,
  -- Whether it is one of the tasks that give the op its span.
  hop.is_master,
  -- The plane, which is one of the op's parallel sequences of tasks.
  nullif(kind.plane_id, {{ codes.NONE }})::BIGINT AS plane_id,
  {{ columns.task_ids('task') }},
  -- This device's rank within the group.
  nullif(kind.local_rank, {{ codes.NONE }})::BIGINT AS local_rank,
  -- The rank at the other end; NULL for a local task.
  nullif(kind.remote_rank, {{ codes.NONE }})::BIGINT AS remote_rank,
  -- The physical link, such as `HCCS`, `PCIE` or `ROCE`.
  nullif(kind.link, 'INVALID_TYPE') AS link,
  -- `SDMA`, `RDMA`, `LOCAL` and so on.
  nullif(kind.transport, 'INVALID_TYPE') AS transport,
  -- The element type.
  nullif(kind.data_type_name, 'INVALID_TYPE') AS data_type,
  -- What it moved.
  TRY_CAST(kind.size_bytes AS BIGINT) AS size_bytes,
  -- That over its duration, in 10^9 bytes a second. An RDMA payload has the figure of its burst.
  coalesce(hop.rdma_gb_per_s, nullif(kind.size_bytes, 0) / nullif(task.duration_ns, 0))
    AS bandwidth_gb_per_s,
  -- The signal that it waits for or sends.
  nullif(kind.notify_id, {{ 2 ** 64 - 1 }})::VARCHAR AS notify_id,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'host.start_ns') }},
  {{ columns.step('task') }}
FROM {{ ref('sources.msprof.communication.collective_tasks') }} AS hop
JOIN {{ ref('sources.msprof.matching.tasks') }} AS task USING (capture_id, task_index)
JOIN {{ ref('sources.msprof.communication.hccl_kinds') }} AS kind USING (capture_id, hop_kind_id)
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
