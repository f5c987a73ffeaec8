-- The cycles that each pipe of a block spent in each state, as they were counted. They overlap: a
-- pipe's busy cycles hold its conflicts, and the scalar unit's hold its cross-core waits.
-- Grain: one row per block, core and pipe.
-- Key: capture_id, launch_number, block_id, core, sub_block_id, pipe.
CREATE TABLE block_cycles (
  capture_id BIGINT,     -- The capture.
  launch_number INTEGER, -- The launch.
  block_id INTEGER,      -- The block. On a chip that counts all blocks together, it is 0.
  core VARCHAR,          -- The kind of core: `cube` or `vector`; `core` on a chip with one kind.
  sub_block_id INTEGER,  -- Tells a mix kernel's two vector cores apart; else 0.
  is_chosen BOOLEAN,     -- Whether the user asked to see that block.
  core_cycles DOUBLE,    -- The cycles that the block took on that core.
  pipe VARCHAR,          -- As in `pipe_loads`; or another that the simulator names.
  busy_cycles DOUBLE,    -- Those in which the pipe was busy.
  issuing_cycles DOUBLE, -- Those in which a scalar unit issued, where its waiting is known too.
  -- Its conflicts and waits, each with a cause of `data/stall_causes.csv`, which can repeat.
  stalls STRUCT(cause VARCHAR, waits_for VARCHAR, flag_id INTEGER, cycles DOUBLE)[]
)
