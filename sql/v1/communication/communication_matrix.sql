-- What each rank's tasks moved between it and each other rank. Without the tasks, the totals are
-- those of `communication_matrix.json` or `analysis.db`.
-- Grain: one row per device, group, peer and link.
-- Key: none.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/groups.sql' as groups %}
WITH
  teams AS MATERIALIZED (
    FROM {{ ref('derived.communication.groups') }}
  ),

  job_ranks AS (
    {{ groups.job_ranks('teams') }}
  ),

  from_tasks AS MATERIALIZED (
    SELECT
      capture_id, part.device_id, coalesce(group_id, 0) AS group_id, remote_rank, link,
      sum(part.size_bytes)::BIGINT AS size_bytes,
      CASE WHEN count(part.duration_ns) = count(*) THEN sum(part.duration_ns)::BIGINT END
        AS duration_ns
    FROM {{ ref('derived.communication.remote_tasks') }} AS part
    JOIN {{ ref('core.collectives') }} AS op USING (capture_id, collective_index)
    WHERE is_payload
    GROUP BY ALL
  ),

  links AS (
    FROM from_tasks
    UNION ALL
    SELECT
      capture_id, device_id, group_id, remote_rank, link, sum(size_bytes)::BIGINT,
      sum(duration_ns)::BIGINT
    FROM {{ ref('core.link_totals') }} AS totals
    ANTI JOIN from_tasks USING (capture_id, device_id)
    WHERE size_bytes > 0
    GROUP BY ALL
  )

SELECT
  {{ columns.owner('owner') }},
  -- The rank of the job at the other end; NULL if the group's ranks are not known.
  {{ groups.peer_rank('team', 'links.remote_rank') }} AS peer_rank,
  -- That rank's number within the group.
  links.remote_rank AS peer_group_rank,
  -- The name of the communication group.
  team.group_name,
  -- What the group is for, as in `collective_timings`.
  team.role AS group_role,
  -- The physical link, such as `HCCS`, `PCIE` or `ROCE`.
  links.link,
  -- What crossed it. HCCL's tasks do not say in which direction.
  links.size_bytes,
  -- How long that took, without waiting.
  links.duration_ns AS transfer_ns,
  -- The one over the other, in 10^9 bytes a second.
  links.size_bytes / nullif(links.duration_ns, 0) AS bandwidth_gb_per_s
FROM links
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN teams AS team USING (capture_id, device_id, group_id)
{{ groups.join_peer('job_ranks', 'team', 'links.remote_rank') }}
