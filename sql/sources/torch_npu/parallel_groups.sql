-- The communication groups that the profiler listed for its process.
-- Into: core.parallel_groups.
WITH
  listed AS (
    SELECT
      capture_id,
      unnest(json_keys(metadata, '$.parallel_group_info')) AS group_name,
      unnest(metadata -> '$.parallel_group_info.*') AS facts
    FROM {{ ref('raw.torch_metadata') }}
  )

SELECT
  capture_id,
  group_name,
  -- What the framework uses it for.
  nullif(facts ->> '$.group_name', '') AS role,
  -- The process's rank within the group.
  TRY_CAST(facts ->> '$.group_rank' AS INTEGER) AS group_rank,
  -- The members' ranks in the job.
  TRY_CAST(facts -> '$.global_ranks' AS INTEGER[]) AS ranks,
  len(ranks)::INTEGER AS rank_count
FROM listed
WHERE group_name IS NOT NULL
