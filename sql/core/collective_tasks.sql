-- The tasks that make up collectives, in narrow rows.
-- Grain: one row per such task.
-- Key: capture_id, task_index.
CREATE TABLE collective_tasks (
  capture_id BIGINT,               -- The capture.
  task_index BIGINT,               -- Its row in `tasks`.
  collective_index BIGINT,         -- Its row in `collectives`.
  collective_task_kind_id INTEGER, -- Its row in `collective_task_kinds`.
  is_master BOOLEAN, -- Whether it is one of the tasks that give the collective its span.
  -- For an RDMA payload, the bytes of its burst over the time until they had arrived.
  rdma_gb_per_s DOUBLE
)
