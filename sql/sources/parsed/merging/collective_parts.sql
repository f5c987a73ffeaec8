-- The tasks of collectives, each with what HCCL says of it, if anything.
-- Grain: one row per such task.
-- Key: capture_id, task_index.
-- Storage: temporary.
-- Needs: sources.parsed.merging.members.
{% import 'sources/parsed/macros/facts.sql' as facts %}
SELECT
  member.capture_id, member.task_index, member.collective_index, is_master, gb_per_s,
  {{ facts.COLLECTIVE_TASK | join(', ') }}
FROM {{ ref('sources.parsed.merging.members') }} AS member
LEFT JOIN {{ ref('sources.parsed.merging.described_tasks') }} AS part
  ON member.capture_id = part.capture_id AND member.task_index = part.row_index
WHERE NOT is_wrapper
