-- Where and when each block ran, for the blocks that the user asked to see.
-- Grain: one row per block and core of a launch.
-- Key: capture_id, launch_number, block_id, core, sub_block_id.
CREATE TABLE launch_blocks (
  -- The capture.
  capture_id BIGINT,
  -- The launch.
  launch_number INTEGER,
  -- The block. On a chip that counts all blocks together, it is 0.
  block_id INTEGER,
  -- The kind of core: `cube` or `vector`; `core` on a chip with one kind.
  core VARCHAR,
  -- Tells a mix kernel's two vector cores apart; else 0.
  sub_block_id INTEGER,
  -- The core's number among those of its kind on the chip.
  physical_core_id INTEGER,
  -- The cycles that it took.
  cycles BIGINT,
  -- When it began, counted from the start of its launch.
  offset_ns BIGINT,
  -- How long it lasted, by the clock.
  duration_ns BIGINT
)
