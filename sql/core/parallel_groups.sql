-- The communication groups that the framework listed for its process.
-- Grain: one row per group.
-- Key: capture_id, group_name.
CREATE TABLE parallel_groups (
  capture_id BIGINT,  -- The capture.
  group_name VARCHAR, -- The group's name, as in `collectives`.
  role VARCHAR,       -- What the framework uses it for.
  group_rank INTEGER, -- The process's rank within the group.
  rank_count INTEGER, -- The ranks in the group.
  ranks INTEGER[]     -- Their ranks in the job.
)
