-- The process of each capture that has a timeline. Containers give every job the same host name and
-- pid, so a capture begins another process unless it can follow the last one with those.
-- Without a pid, it follows one of its rank that ended too recently for a new process.
-- Grain: one row per such capture.
-- Key: capture_id.
-- Scope: run.
{% import 'macros/jobs.sql' as jobs %}
WITH
  devices AS (
    SELECT
      capture_id, min(rank) AS first_rank, min(device_id) AS first_device_id, min(world) AS world
    FROM {{ ref('derived.devices') }}
    GROUP BY ALL
  ),

  captures AS (
    SELECT
      capture_id, run, hostname, pid, start_ns, capture_number, first_device_id, world,
      greatest(end_ns, start_ns) AS end_ns,
      coalesce(process.rank, first_rank) AS rank,
      regexp_replace(path, '[/\\][^/\\]*$', '') AS folder
    FROM {{ ref('core.captures') }} AS capture
    JOIN {{ ref('core.processes') }} AS process USING (capture_id)
    LEFT JOIN devices USING (capture_id)
  ),

  marked AS (
    SELECT
      *,
      coalesce(
        start_ns - lag(end_ns) OVER namesakes BETWEEN 0 AND CASE
          WHEN pid > 0 THEN {{ jobs.ANY_HOST_NS }}
          WHEN pid IS NULL AND rank IS NOT NULL THEN {{ jobs.UNRANKED_NS }}
        END,
        false
      )
        AND coalesce(lag(capture_number) OVER namesakes < capture_number, true) AS follows
    FROM captures
    WINDOW namesakes AS (PARTITION BY run, hostname, pid, rank ORDER BY start_ns, capture_id)
  )

SELECT
  * EXCLUDE (capture_number, follows),
  -- The first capture of its process.
  last(CASE WHEN NOT follows THEN capture_id END IGNORE NULLS) OVER (
    PARTITION BY run, hostname, pid, rank ORDER BY start_ns, capture_id ROWS UNBOUNDED PRECEDING
  ) AS process_id
FROM marked
