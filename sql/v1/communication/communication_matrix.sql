-- The data that the HCCL tasks of each rank moved between that rank and each other rank. If the
-- capture has no HCCL tasks, the totals come from `communication_matrix.json` or `analysis.db`.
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
  -- The rank at the other end of the link, as a rank in the job. NULL if the ranks of the
  -- communication group are unknown.
  {{ groups.peer_rank('team', 'links.remote_rank') }} AS peer_rank,
  -- The rank at the other end of the link, as a rank within the communication group.
  links.remote_rank AS peer_group_rank,
  -- The name of the communication group.
  team.group_name,
  -- The kind of parallelism that the communication group is used for, such as `TP` or `DP`, as in
  -- `collective_timings.group_role`.
  team.role AS group_role,
  -- The type of the physical link, such as `HCCS`, `PCIE` or `ROCE`.
  links.link,
  -- The number of bytes that were moved over the link. HCCL tasks do not record the direction.
  links.size_bytes,
  -- The total duration of the transfers over the link, without waiting time.
  links.duration_ns AS transfer_ns,
  -- `size_bytes` divided by `transfer_ns`, in GB/s (10^9 bytes per second).
  links.size_bytes / nullif(links.duration_ns, 0) AS bandwidth_gb_per_s
FROM links
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN teams AS team USING (capture_id, device_id, group_id)
{{ groups.join_peer('job_ranks', 'team', 'links.remote_rank') }}
