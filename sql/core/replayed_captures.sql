-- The captures whose job has been replayed. The other `replayed_*` tables hold only while the job
-- still has the same captures.
-- Grain: one row per capture.
-- Key: capture_id.
-- Scope: run.
CREATE TABLE replayed_captures (
  capture_id BIGINT, -- The capture.
  job_digest BIGINT  -- Stands for the set of its job's captures at that time.
)
