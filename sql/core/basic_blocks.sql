-- A kernel's straight runs of instructions, and how often each ran.
-- Grain: one row per basic block of a launch.
-- Key: capture_id, launch_number, map_file, basic_block_id.
CREATE TABLE basic_blocks (
  capture_id BIGINT,        -- The capture.
  launch_number INTEGER,    -- The launch.
  map_file VARCHAR,         -- The file that lists it.
  basic_block_id INTEGER,   -- Its number in that file.
  function_name VARCHAR,    -- The symbol of its function.
  offset_bytes BIGINT,      -- Where it begins in its function.
  address BIGINT,           -- Where it begins in the kernel's code.
  size_bytes BIGINT,        -- Its length.
  instruction_count BIGINT, -- Its instructions.
  execution_count BIGINT    -- How often it ran, on all cores together.
)
