-- What each physical core did for a launch. A launch has rows only if it is known which of its
-- blocks shared a core. Each block of a mix kernel counts as a core of its own.
-- Grain: one row per launch and core that it used.
-- Key: capture_id, launch_number, block_id, core, sub_block_id.
CREATE TABLE core_loads (
  capture_id BIGINT,             -- The capture.
  launch_number INTEGER,         -- The launch.
  block_id INTEGER,              -- The lowest of the blocks that the core ran.
  core VARCHAR,                  -- The kind of core: `cube` or `vector`.
  sub_block_id INTEGER,          -- Tells a mix kernel's two vector cores apart; else 0.
  physical_core_id INTEGER,      -- The core's number among those of its kind on the chip.
  -- Whether the user asked to see that block. The other rows are here to be compared with.
  is_chosen BOOLEAN,
  block_count BIGINT,            -- The blocks that it ran.
  -- The cycles that they took. Sums are doubles, since damaged counts can overflow an integer.
  cycles DOUBLE,
  arithmetic_cycles DOUBLE,      -- The cycles in which its cube or vector unit was busy.
  moved_bytes DOUBLE,            -- What they read from and wrote to global memory.
  l2_hit_ratio DOUBLE,           -- The share of their requests that the L2 cache served.
  simt_instruction_count DOUBLE, -- Their SIMT instructions.
  simt_cycles DOUBLE             -- Their cycles of SIMT work.
)
