-- What a launch computed and moved, and the chip's limits for both.
-- Grain: one row per launch and memory path that it used, or may have.
-- Key: capture_id, launch_number, unit, chart, path.
CREATE TABLE roofline_points (
  capture_id BIGINT,        -- The capture.
  launch_number INTEGER,    -- The launch.
  unit VARCHAR,             -- Whose operations are counted: `cube`, `vector` or `both`.
  chart VARCHAR,            -- The chart that has the path, such as `Pipeline`.
  path VARCHAR,             -- The memory path, such as `MTE2`.
  moved_bytes DOUBLE,       -- What all blocks moved along it.
  op_count DOUBLE,          -- The operations of all blocks.
  tops DOUBLE,              -- The rate achieved, in 10^12 operations a second.
  peak_tops DOUBLE,         -- The highest rate of these instructions on all cores.
  peak_tib_per_s DOUBLE,    -- The path's highest bandwidth on all cores.
  core_count BIGINT         -- Those cores.
)
