-- What each physical core did for a launch. A launch has rows only if it is known which of its
-- blocks shared a core. Each block of a mix kernel counts as a core of its own.
-- Grain: one row per launch and core that it used.
-- Key: capture_id, launch_number, block_id, core, sub_block_id.
CREATE TABLE core_loads (
  -- The capture.
  capture_id BIGINT,
  -- The launch.
  launch_number INTEGER,
  -- The lowest of the blocks that the core ran.
  block_id INTEGER,
  -- The kind of core: `cube` or `vector`.
  core VARCHAR,
  -- Tells a mix kernel's two vector cores apart; else 0.
  sub_block_id INTEGER,
  -- The core's number among those of its kind on the chip.
  physical_core_id INTEGER,
  -- Whether the user asked to see that block. The other rows are here to be compared with.
  is_chosen BOOLEAN,
  -- The blocks that it ran.
  block_count BIGINT,
  -- The cycles that they took. Sums are doubles, since damaged counts can overflow an integer.
  cycles DOUBLE,
  -- What they read from and wrote to global memory.
  moved_bytes DOUBLE,
  -- The share of their requests that the L2 cache served.
  l2_hit_ratio DOUBLE,
  -- Their SIMT instructions.
  simt_instruction_count DOUBLE,
  -- Their cycles of SIMT work.
  simt_cycles DOUBLE
)
