-- Where and when each block ran, for the blocks that the user asked to see.
-- Grain: one row per block and core of a launch.
-- Key: capture_id, launch_number, block_id, core, sub_block_id.
CREATE TABLE launch_blocks (
  capture_id BIGINT,        -- The capture.
  launch_number INTEGER,    -- The launch.
  kernel_name VARCHAR,      -- As in `launches`. It is repeated to spare a join.
  block_id INTEGER,         -- The block. On a chip that counts all blocks together, it is 0.
  core VARCHAR,             -- The kind of core: `cube` or `vector`; `core` on a chip with one kind.
  sub_block_id INTEGER,     -- Tells a mix kernel's two vector cores apart; else 0.
  physical_core_id INTEGER, -- The core's number among those of its kind on the chip.
  cycles BIGINT,            -- The cycles that it took.
  offset_ns BIGINT,         -- When it began, counted from the start of its launch.
  duration_ns BIGINT        -- How long it lasted, by the clock.
)
