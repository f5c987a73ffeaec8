-- A kernel's instructions, with how often each ran and for how long.
-- Grain: one row per launch, core and address. A device counts all cores together.
-- Key: capture_id, launch_number, core_name, address.
CREATE TABLE instructions (
  capture_id BIGINT,      -- The capture.
  launch_number INTEGER,  -- The launch.
  core_name VARCHAR,      -- The core, such as `core0.veccore1`; NULL for all together.
  is_chosen BOOLEAN,      -- Whether the user asked to see that core.
  address BIGINT,         -- Where it was in memory.
  pipe VARCHAR,           -- The pipe that ran it, named as in `block_cycles`.
  name VARCHAR,           -- Its mnemonic.
  operands VARCHAR,       -- Those of one execution.
  role VARCHAR,           -- As in `pipe_spans`.
  waits_for VARCHAR,      -- For a wait, the pipe that sets its flag.
  execution_count BIGINT, -- How often it ran.
  cycles BIGINT,          -- The sum of those executions, which can overlap.
  -- The cycles in which its pipe was in use, and it was the next to end. So they add up.
  held_cycles BIGINT
)
