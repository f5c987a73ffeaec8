-- The kernel launches that were measured one at a time, as by `msprof op`.
-- Grain: one row per launch.
-- Key: capture_id, launch_number.
CREATE TABLE launches (
  capture_id BIGINT,      -- The capture.
  launch_number INTEGER,  -- Numbers the launches of a capture.
  device_id INTEGER,      -- The device's number on its host.
  name VARCHAR, -- The name in the vendor's reports, which for a mix kernel can end in `_mix_aic`.
  kernel_name VARCHAR,    -- The name without that ending, as a timeline has it.
  execution_index BIGINT, -- Counts that kernel's launches on its device from 0.
  path VARCHAR,           -- The launch's folder within the capture.
  -- The cores that it ran on: `cube`, `vector` or `mix`; `AiCore` on a chip with one kind.
  kernel_type VARCHAR,
  duration_ns BIGINT,     -- How long it took.
  -- When it began, counted from the start of the capture's first launch on its device.
  offset_ns BIGINT,
  block_dim BIGINT,       -- The blocks that were launched.
  mix_block_dim BIGINT,   -- The vector blocks of a mix kernel.
  chip VARCHAR,           -- The chip's product name, such as `910B`.
  soc_version VARCHAR,    -- The exact chip, such as `Ascend910B4`.
  core_count BIGINT,      -- The chip's cores that can each take one of its blocks.
  core_mhz DOUBLE,        -- The frequency at which cycles become times.
  rated_mhz DOUBLE,       -- The rated frequency of the cores.
  -- Whether both frequencies are known rather than assumed, so that they can be compared.
  has_frequency BOOLEAN,
  pid BIGINT,             -- The profiled process.
  communication VARCHAR,  -- `MC2` or `LCCL` for a kernel that communicates.
  replay_mode VARCHAR,    -- What was run again for each pass: `kernel`, `application` or `range`.
  plan VARCHAR,           -- The name of the plan that says which events each pass counted.
  pass_count INTEGER,     -- The passes of that plan.
  -- Whether only the marked part of the kernel was counted.
  is_kernel_scale BOOLEAN,
  -- Whether it ran in the simulator.
  is_simulated BOOLEAN DEFAULT false,
  -- Whether only its lighter cores have a timeline, so that their cycles say nothing of the whole.
  lacks_busiest_cores BOOLEAN DEFAULT false,
  code_address BIGINT     -- What its addresses have added to those of its binary.
)
