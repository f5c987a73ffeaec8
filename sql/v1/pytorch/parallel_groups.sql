-- The communication groups that the process of a PyTorch capture belongs to.
-- Grain: one row per capture and group.
-- Key: capture_id, group_name.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('member') }},
  -- The name of the communication group; joins `collectives`, together with `capture_id`.
  member.group_name,
  -- What the framework uses the group for, such as `default_group`, `tp` or `pp`.
  member.role,
  -- The rank of this process within the group.
  member.group_rank,
  -- The number of ranks in the group.
  member.rank_count,
  -- The members of the group, as ranks in the job, separated by commas.
  array_to_string(member.ranks, ',') AS ranks
FROM {{ ref('core.parallel_groups') }} AS member
