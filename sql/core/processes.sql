-- The profiled process, whose start is the origin of its capture's time.
-- Grain: one row per capture that has a timeline.
-- Key: capture_id.
CREATE TABLE processes (
  capture_id BIGINT,         -- The capture.
  kind VARCHAR,              -- The capture's kind, where only its content shows that.
  hostname VARCHAR,          -- The machine that recorded it.
  host_uid VARCHAR,          -- The profiler's hash that tells machines of one name apart.
  pid INTEGER,               -- Its id.
  framework_pid INTEGER,     -- Its id as the framework saw it, which differs in some containers.
  process_name VARCHAR,      -- The program.
  capture_number INTEGER,    -- Which of the process's captures it is, as the profiler counts them.
  rank INTEGER, -- Its rank, where that was recorded for the process and not for a device.
  world_size INTEGER,        -- The ranks in its job.
  chip VARCHAR,              -- The product name of its chips.
  profiling_level INTEGER,   -- How much was collected, from 0.
  driver_version VARCHAR,    -- The driver's interface version.
  cann_version VARCHAR,      -- The version of CANN.
  torch_npu_version VARCHAR, -- The version of torch_npu.
  start_ns BIGINT, -- When collection began, since the Unix epoch, as all times of the core are.
  end_ns BIGINT,             -- When collection ended; NULL if the profiler was killed.
  local_start TIMESTAMP      -- When collection began, in the machine's time zone.
)
