-- The texts and sizes that executions of the same thing share.
-- Grain: one row per kind of task.
-- Key: capture_id, task_kind_id.
CREATE TABLE task_kinds (
  capture_id BIGINT,               -- The capture.
  task_kind_id INTEGER,            -- Identifies it in its capture.
  -- `compute`, `communication` or `copy` for work; `helper` if its time is that of a collective or
  -- of its sub-tasks; else `wait`.
  role VARCHAR NOT NULL CHECK (role IN ('compute', 'communication', 'copy', 'helper', 'wait')),
  is_kernel BOOLEAN DEFAULT false, -- Whether it is a row of `kernels`.
  is_op BOOLEAN DEFAULT false,     -- Whether it is known which op it runs.
  is_on_cores BOOLEAN DEFAULT false, -- Whether it runs on the cube or vector cores.
  starts_replay BOOLEAN DEFAULT false, -- Whether it sets a graph going.
  has_subtasks BOOLEAN DEFAULT false, -- Whether it is only the task around sub-tasks.
  context_id INTEGER,              -- A sub-task's number within its task.
  op_name VARCHAR,                 -- The op's name.
  op_type VARCHAR,                 -- The op's type.
  op_state VARCHAR,                -- `static` or `dynamic`.
  op_task_type VARCHAR,            -- What runs the op, as the op's own record says.
  kernel_name VARCHAR,             -- The name of the kernel's binary.
  core_type VARCHAR,               -- What ran it, such as `AI_CORE`.
  task_type VARCHAR, -- The kind of core for an op, else the runtime's type, else the device's.
  runtime_type VARCHAR,            -- The runtime's name for the type of task.
  device_type VARCHAR,             -- The device's name for it.
  model_id BIGINT,                 -- The model that it belongs to.
  model_name VARCHAR,              -- That model's name.
  block_count INTEGER,             -- Blocks launched on the main kind of core.
  mix_block_count BIGINT,          -- Blocks launched on the other kind.
  is_hf32 BOOLEAN,                 -- Whether the op may compute in HF32.
  attributes VARCHAR,              -- The op's attributes, as the framework spelled them.
  input_shapes VARCHAR,            -- Such as `8,1024;64`.
  input_data_types VARCHAR,        -- With semicolons between.
  input_formats VARCHAR,           -- With semicolons between.
  output_shapes VARCHAR,           -- As for the inputs.
  output_data_types VARCHAR,       -- As for the inputs.
  output_formats VARCHAR,          -- As for the inputs.
  copy_bytes BIGINT,               -- The bytes of a copy.
  copy_direction VARCHAR,          -- Where a copy goes, such as `host to device`.
  -- Whether the host's records name this very task, and not only its ids.
  is_announced BOOLEAN DEFAULT false,
  has_arrow BOOLEAN DEFAULT false, -- Whether the trace draws an arrow from its launch.
  -- Whether the trace's Overlap Analysis reaches to it, even if it is no work.
  extends_overlap BOOLEAN DEFAULT false
)
