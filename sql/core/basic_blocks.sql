-- A kernel's straight runs of instructions, and how often each ran.
-- Grain: one row per basic block of a launch.
-- Key: capture_id, launch_number, map_file, basic_block_id.
CREATE TABLE basic_blocks (
  -- The capture.
  capture_id BIGINT,
  -- The launch.
  launch_number INTEGER,
  -- The file that lists it.
  map_file VARCHAR,
  -- Its number in that file.
  basic_block_id INTEGER,
  -- The symbol of its function.
  function_name VARCHAR,
  -- Where it begins in its function.
  offset_bytes BIGINT,
  -- Where it begins in the kernel's code.
  address BIGINT,
  -- Its length.
  size_bytes BIGINT,
  -- Its instructions.
  instruction_count BIGINT,
  -- How often it ran, on all cores together.
  execution_count BIGINT
)
