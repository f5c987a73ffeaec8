-- The communication groups that the framework listed for its process.
-- Grain: one row per group.
-- Key: capture_id, group_name.
CREATE TABLE parallel_groups (
  -- The capture.
  capture_id BIGINT,
  -- The group's name, as in `collectives`.
  group_name VARCHAR,
  -- What the framework uses it for.
  role VARCHAR,
  -- The process's rank within the group.
  group_rank INTEGER,
  -- The ranks in the group.
  rank_count INTEGER,
  -- Their ranks in the job.
  ranks INTEGER[]
)
