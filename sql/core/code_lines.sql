-- The author's lines that each instruction is of: its own, and the calls around it.
-- Grain: one row per launch, address and line.
-- Key: capture_id, launch_number, address, path, line.
CREATE TABLE code_lines (
  capture_id BIGINT,     -- The capture.
  launch_number INTEGER, -- The launch.
  address BIGINT,        -- As the launch's `instructions`, `basic_blocks` and `pc_samples` have it.
  path VARCHAR,          -- The source file.
  line INTEGER,          -- The line in it, from 1.
  is_innermost BOOLEAN   -- Whether no other of these lines lies between it and the instruction.
)
