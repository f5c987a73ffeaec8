-- The texts and sizes that executions of the same thing share.
-- Grain: one row per kind of task.
-- Key: capture_id, task_kind_id.
CREATE TABLE task_kinds (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture.
  task_kind_id INTEGER,
  -- `compute`, `communication` or `copy` for work; `helper` if its time is that of a collective or
  -- of its sub-tasks; else `wait`.
  role VARCHAR,
  -- Whether it is a row of `kernels`.
  is_kernel BOOLEAN,
  -- Whether it is known which op it runs.
  is_op BOOLEAN,
  -- Whether it runs on the cube or vector cores.
  is_on_cores BOOLEAN,
  -- Whether it sets a graph going.
  starts_replay BOOLEAN,
  -- Whether it is only the task around sub-tasks.
  has_subtasks BOOLEAN,
  -- A sub-task's number within its task.
  context_id INTEGER,
  -- The op's name.
  op_name VARCHAR,
  -- The op's type.
  op_type VARCHAR,
  -- The name of the kernel's binary.
  kernel_name VARCHAR,
  -- What ran it, such as `AI_CORE`.
  core_type VARCHAR,
  -- The kind of core for an op, else the runtime's type, else the device's.
  task_type VARCHAR,
  -- The runtime's name for the type of task.
  runtime_type VARCHAR,
  -- The device's name for it.
  device_type VARCHAR,
  -- The model that it belongs to.
  model_id BIGINT,
  -- That model's name.
  model_name VARCHAR,
  -- Blocks launched on the main kind of core.
  block_count INTEGER,
  -- Blocks launched on the other kind.
  mix_block_count BIGINT,
  -- Whether the op may compute in HF32.
  is_hf32 BOOLEAN,
  -- The op's attributes, as the framework spelled them.
  attributes VARCHAR,
  -- Such as `8,1024;64`.
  input_shapes VARCHAR,
  -- With semicolons between.
  input_data_types VARCHAR,
  -- With semicolons between.
  input_formats VARCHAR,
  -- As for the inputs.
  output_shapes VARCHAR,
  -- As for the inputs.
  output_data_types VARCHAR,
  -- As for the inputs.
  output_formats VARCHAR,
  -- The bytes of a copy.
  copy_bytes BIGINT,
  -- Where a copy goes, such as `host to device`.
  copy_direction VARCHAR,
  -- Whether the host's records name this very task, and not only its ids.
  is_announced BOOLEAN,
  -- Whether the trace draws an arrow from its launch.
  has_arrow BOOLEAN,
  -- Whether the trace's Overlap Analysis reaches to it, even if it is no work.
  extends_overlap BOOLEAN
)
