-- The communication groups that the process of a PyTorch capture belongs to.
-- Grain: one row per capture and group.
-- Key: capture_id, group_name.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('member') }},
  -- The communicator's name; joins `collectives`, with `capture_id`.
  member.group_name,
  -- What the framework uses it for, such as `default_group`, `tp` or `pp`.
  member.role,
  -- This process's rank within the group.
  member.group_rank,
  -- The ranks in the group.
  member.rank_count,
  -- Their ranks in the job, with commas between.
  array_to_string(member.ranks, ',') AS ranks
FROM {{ ref('core.parallel_groups') }} AS member
