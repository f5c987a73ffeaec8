-- What a launch computed and moved, and the chip's limits for both.
-- Grain: one row per launch and memory path that it used, or may have.
-- Key: capture_id, launch_number, unit, chart, path.
CREATE TABLE roofline_points (
  -- The capture.
  capture_id BIGINT,
  -- The launch.
  launch_number INTEGER,
  -- Whose operations are counted: `cube`, `vector` or `both`.
  unit VARCHAR,
  -- The chart that has the path, such as `Pipeline`.
  chart VARCHAR,
  -- The memory path, such as `MTE2`.
  path VARCHAR,
  -- What all blocks moved along it.
  moved_bytes DOUBLE,
  -- The operations of all blocks.
  op_count DOUBLE,
  -- The rate achieved, in 10^12 operations a second.
  tops DOUBLE,
  -- The highest rate of these instructions on all cores.
  peak_tops DOUBLE,
  -- The path's highest bandwidth on all cores.
  peak_tib_per_s DOUBLE,
  -- The launch's pipe that was busy for the largest share of any block's cycles.
  busiest_pipe VARCHAR,
  -- That share.
  busiest_pipe_ratio DOUBLE
)
