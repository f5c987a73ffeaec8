-- The process groups that the trace lists. One of all ranks may leave their list empty.
-- Into: core.parallel_groups.
-- Needs: raw.kineto_groups.
WITH
  listed AS (
    SELECT
      capture_id, group_name,
      min(nullif(description, 'undefined')) AS role,
      min(rank_count) AS rank_count,
      min(nullif(TRY_CAST(ranks AS INTEGER[]), [])) AS ranks
    FROM {{ ref('raw.kineto_groups') }}
    WHERE group_name IS NOT NULL
    GROUP BY ALL
  )

SELECT
  listed.*,
  coalesce(list_position(ranks, rank) - 1, CASE WHEN rank_count = world_size THEN rank END)
    AS group_rank
FROM listed
JOIN {{ ref('sources.kineto.recordings') }} AS recording USING (capture_id)
