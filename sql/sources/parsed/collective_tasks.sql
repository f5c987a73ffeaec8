-- The tasks of collectives. For an RDMA payload the vendor has worked out the rate of its burst.
-- Into: core.collective_tasks.
-- Needs: sources.parsed.merging.members.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/parsed/macros/facts.sql' as facts %}
SELECT
  part.capture_id, task_index, collective_index, collective_task_kind_id, is_master,
  CASE WHEN part.transport = 'RDMA' AND part.size_bytes > 4 THEN nullif(gb_per_s, 0) END
    AS rdma_gb_per_s
FROM {{ ref('sources.parsed.merging.collective_parts') }} AS part
JOIN {{ ref('core.collective_task_kinds') }} AS kind
  ON {{ rows.same_facts('part', 'kind', facts.COLLECTIVE_TASK) }}
