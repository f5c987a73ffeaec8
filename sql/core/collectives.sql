-- The communication ops that ran.
-- Grain: one row per execution of one on a device.
-- Key: capture_id, collective_index.
CREATE TABLE collectives (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture. It is the `task_index` of its first task.
  collective_index BIGINT,
  -- The device's number on its host.
  device_id INTEGER,
  -- Its name, which ends in numbers for its group and its place there.
  name VARCHAR,
  -- The op's type.
  op_type VARCHAR,
  -- A row of data/collective_kinds.csv, such as `all_reduce`.
  kind VARCHAR,
  -- When it began.
  start_ns BIGINT,
  -- How long it ran.
  duration_ns BIGINT,
  -- Identifies its group, on every rank.
  group_id UBIGINT,
  -- The group's name.
  group_name VARCHAR,
  -- The device's rank within the group.
  group_rank BIGINT,
  -- The ranks in the group.
  rank_count BIGINT,
  -- How many ops the group had launched on this device before.
  sequence_number BIGINT,
  -- Which replay of a graph's op it is, from 1.
  replay_number INTEGER,
  -- Whether it was launched for a graph.
  is_replay BOOLEAN,
  -- The call that launched it.
  call_index BIGINT,
  -- The model that it belongs to.
  model_id BIGINT,
  -- The algorithm that was chosen.
  algorithm VARCHAR,
  -- The element type.
  data_type VARCHAR,
  -- The elements: for a gather or a scatter, those of one rank.
  element_count BIGINT,
  -- Their size.
  size_bytes BIGINT,
  -- The highest plane that its tasks ran on.
  last_plane_id BIGINT,
  -- Whether it is the communication of a fused op.
  is_fused BOOLEAN,
  -- Whether it was relayed through another device.
  is_relayed BOOLEAN,
  -- Whether it was retried.
  is_retried BOOLEAN
)
