-- The communication ops that ran.
-- Grain: one row per execution of one on a device.
-- Key: capture_id, collective_index.
CREATE TABLE collectives (
  capture_id BIGINT,               -- The capture.
  -- Identifies it in its capture. It is the `task_index` of its first task.
  collective_index BIGINT,
  device_id INTEGER,               -- The device's number on its host.
  name VARCHAR, -- Its name, which ends in numbers for its group and its place there.
  op_type VARCHAR,                 -- The op's type.
  kind VARCHAR,                    -- A row of data/collective_kinds.csv, such as `all_reduce`.
  start_ns BIGINT,                 -- When it began.
  duration_ns BIGINT,              -- How long it ran.
  group_id UBIGINT,                -- Identifies its group, on every rank.
  group_name VARCHAR,              -- The group's name.
  group_rank BIGINT,               -- The device's rank within the group.
  rank_count BIGINT,               -- The ranks in the group.
  last_peer_rank BIGINT, -- The highest rank that it is known to reach, for lack of `rank_count`.
  sequence_number BIGINT,          -- How many ops the group had launched on this device before.
  replay_number INTEGER,           -- Which replay of a graph's op it is, from 1.
  is_replay BOOLEAN DEFAULT false, -- Whether it was launched for a graph.
  call_index BIGINT,               -- The call that launched it.
  model_id BIGINT,                 -- The model that it belongs to.
  algorithm VARCHAR,               -- The algorithm that was chosen.
  data_type VARCHAR,               -- The element type.
  element_count BIGINT,            -- The elements: for a gather or a scatter, those of one rank.
  size_bytes BIGINT,               -- Their size.
  moved_bytes BIGINT,              -- What crossed its links, as the profiler added it up.
  last_plane_id BIGINT,            -- The highest plane that its tasks ran on.
  is_fused BOOLEAN DEFAULT false,  -- Whether it is the communication of a fused op.
  is_relayed BOOLEAN,              -- Whether it was relayed through another device.
  is_retried BOOLEAN               -- Whether it was retried.
)
