-- The profiled process, whose start is the origin of its capture's time.
-- Grain: one row per capture that has a timeline.
-- Key: capture_id.
CREATE TABLE processes (
  -- The capture.
  capture_id BIGINT,
  -- The machine that recorded it.
  hostname VARCHAR,
  -- Its id.
  pid INTEGER,
  -- Its id as the framework saw it, which differs in some containers.
  framework_pid INTEGER,
  -- The program.
  process_name VARCHAR,
  -- Which of the process's captures it is, as the profiler counts them.
  capture_number INTEGER,
  -- Its rank, where that was recorded for the process and not for a device.
  rank INTEGER,
  -- The ranks in its job.
  world_size INTEGER,
  -- The product name of its chips.
  chip VARCHAR,
  -- How much was collected, from 0.
  profiling_level INTEGER,
  -- The driver's interface version.
  driver_version VARCHAR,
  -- The version of CANN.
  cann_version VARCHAR,
  -- The version of torch_npu.
  torch_npu_version VARCHAR,
  -- When collection began, since the Unix epoch, as all times of the core are.
  start_ns BIGINT,
  -- When collection ended; NULL if the profiler was killed.
  end_ns BIGINT,
  -- When collection began, in the machine's time zone.
  local_start TIMESTAMP
)
