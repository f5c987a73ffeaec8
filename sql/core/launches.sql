-- The kernel launches that were measured one at a time, as by `msprof op`.
-- Grain: one row per launch.
-- Key: capture_id, launch_number.
CREATE TABLE launches (
  -- The capture.
  capture_id BIGINT,
  -- Numbers the launches of a capture.
  launch_number INTEGER,
  -- The device's number on its host.
  device_id INTEGER,
  -- The name in the vendor's reports, which for a mix kernel can end in `_mix_aic`.
  name VARCHAR,
  -- The name without that ending, as a timeline has it.
  kernel_name VARCHAR,
  -- Counts that kernel's launches on its device from 0.
  execution_index BIGINT,
  -- The launch's folder within the capture.
  path VARCHAR,
  -- The cores that it ran on: `cube`, `vector` or `mix`; `AiCore` on a chip with one kind.
  kernel_type VARCHAR,
  -- How long it took.
  duration_ns BIGINT,
  -- When it began, counted from the start of the capture's first launch on its device.
  offset_ns BIGINT,
  -- The blocks that were launched.
  block_dim BIGINT,
  -- The vector blocks of a mix kernel.
  mix_block_dim BIGINT,
  -- The chip's product name, such as `910B`.
  chip VARCHAR,
  -- The exact chip, such as `Ascend910B4`.
  soc_version VARCHAR,
  -- The chip's cores that can each take one of its blocks.
  core_count BIGINT,
  -- The frequency at which cycles become times.
  core_mhz DOUBLE,
  -- The rated frequency of the cores.
  rated_mhz DOUBLE,
  -- Whether both frequencies are known rather than assumed, so that they can be compared.
  has_frequency BOOLEAN,
  -- The profiled process.
  pid BIGINT,
  -- `MC2` or `LCCL` for a kernel that communicates.
  communication VARCHAR,
  -- What was run again for each pass: `kernel`, `application` or `range`.
  replay_mode VARCHAR,
  -- The name of the plan that says which events each pass counted.
  plan VARCHAR,
  -- The passes of that plan.
  pass_count INTEGER,
  -- Whether only the marked part of the kernel was counted.
  is_kernel_scale BOOLEAN
)
