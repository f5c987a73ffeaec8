-- Each device's communication groups: what they are for, and whether all their ranks are loaded.
-- Grain: one row per device and group.
-- Key: capture_id, device_id, group_id.
-- Scope: run.
{% import 'macros/patterns.sql' as patterns %}
{% set JOB, ROLES = 'run, job_number', table('group_roles') %}
WITH
  used AS (
    SELECT
      capture_id, device_id, group_id,
      min(group_name) AS group_name,
      min(group_rank) AS group_rank,
      max(rank_count) AS rank_count,
      bool_or(is_kernel) AS is_kernel,
      bool_or(is_point_to_point) AS has_exchanges,
      CASE
        WHEN bool_and(is_point_to_point) THEN 'PP'
        WHEN bool_or(kind = 'all_to_all_v') THEN 'EP'
        WHEN bool_or(is_kernel) THEN 'TP'
      END AS shown_role
    FROM {{ ref('derived.communication.ops') }} AS op
    JOIN {{ ref('data.collective_kinds') }} AS kinds USING (kind)
    GROUP BY ALL
  ),

  reaches AS (
    SELECT capture_id, device_id, group_id, max(last_peer_rank) AS last_peer_rank
    FROM {{ ref('core.collectives') }}
    GROUP BY ALL
  ),

  data_parallel AS (
    SELECT DISTINCT capture_id, true AS wraps_model
    FROM {{ ref('core.texts') }}
    WHERE text = 'DistributedDataParallel.forward'
  ),

  ranks AS (
    SELECT
      capture_id, device_id, {{ JOB }}, device.rank,
      count(DISTINCT device.rank) OVER same_job AS loaded_rank_count,
      max(device.rank) OVER same_job AS last_rank,
      max(world_size) OVER same_job AS world_size
    FROM {{ ref('derived.devices') }} AS device
    JOIN {{ ref('core.processes') }} AS host USING (capture_id)
    JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (capture_id)
    WINDOW same_job AS (PARTITION BY {{ JOB }})
  ),

  described AS (
    SELECT
      capture_id, device_id, group_id, {{ JOB }}, rank, group_name, used.group_rank, has_exchanges,
      listed.ranks,
      count(*) OVER same_device = 1 AS is_only_group,
      coalesce(used.rank_count, listed.rank_count) AS rank_count,
      coalesce(
        {{ patterns.first_match(ROLES, 'role', 'coalesce(listed.role, group_name)') }},
        shown_role,
        CASE WHEN wraps_model AND is_only_group THEN 'DP' END
      ) AS role,
      count(DISTINCT coalesce(rank, used.group_rank)) OVER team AS loaded_count,
      max(greatest(last_peer_rank, used.group_rank)) OVER team + 1 AS least_count,
      count(last_peer_rank) OVER team > 0 AS shows_peers,
      bool_and(rank = used.group_rank) OVER team AS keeps_ranks,
      greatest(world_size, max(used.rank_count) OVER (PARTITION BY {{ JOB }})) AS job_size,
      loaded_rank_count, last_rank
    FROM used
    JOIN ranks USING (capture_id, device_id)
    LEFT JOIN reaches USING (capture_id, device_id, group_id)
    LEFT JOIN {{ ref('core.parallel_groups') }} AS listed USING (capture_id, group_name)
    LEFT JOIN data_parallel USING (capture_id)
    WINDOW
      same_device AS (PARTITION BY capture_id, device_id),
      team AS (PARTITION BY {{ JOB }}, group_id)
  )

SELECT
  capture_id, device_id, group_id, {{ JOB }}, rank, group_name, group_rank, rank_count,
  -- Its ranks in the job, if the framework listed them.
  ranks,
  -- `TP`, `PP`, `DP`, `EP` or `CP`, by its name or else by its ops.
  role,
  loaded_count,
  -- Whether all its ranks are loaded; NULL if its size is not known.
  CASE
    WHEN rank_count IS NOT NULL THEN loaded_count >= rank_count
    WHEN loaded_count < least_count THEN false
    WHEN shows_peers THEN true
    ELSE loaded_rank_count >= job_size
  END AS is_loaded,
  -- Whether a rank has the same number in it as in the job.
  (keeps_ranks AND coalesce(rank_count >= greatest(job_size, last_rank + 1), is_only_group)) IS TRUE
    AS is_whole_job,
  -- Whether its sends and receives are those of a pipeline.
  has_exchanges AND coalesce(role, 'PP') = 'PP' AS links_stages,
  -- Whether its ranks are at different stages of one, and so do different work.
  bool_or(links_stages) OVER same_device AND (
    role = 'PP' OR role IS NULL AND is_whole_job
    OR len(list_intersect(ranks, max(ranks) FILTER (role = 'PP') OVER same_device)) > 1
  ) IS TRUE AS spans_stages
FROM described
WINDOW same_device AS (PARTITION BY capture_id, device_id)
