-- The tasks that make up collectives, in narrow rows.
-- Grain: one row per such task.
-- Key: capture_id, task_index.
CREATE TABLE collective_tasks (
  -- The capture.
  capture_id BIGINT,
  -- Its row in `tasks`.
  task_index BIGINT,
  -- Its row in `collectives`.
  collective_index BIGINT,
  -- Its row in `collective_task_kinds`.
  collective_task_kind_id INTEGER,
  -- Whether it is one of the tasks that give the collective its span.
  is_master BOOLEAN,
  -- For an RDMA payload, the bytes of its burst over the time until they had arrived.
  rdma_gb_per_s DOUBLE
)
