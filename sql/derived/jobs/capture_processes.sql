-- The process of each capture that has a timeline. Containers give every job the same host name and
-- pid, so a capture begins another process unless it can follow the last one with those.
-- Grain: one row per system or PyTorch capture.
-- Key: capture_id.
-- Scope: run.
{% import 'macros/jobs.sql' as jobs %}
WITH
  captures AS (
    SELECT
      capture_id, run, hostname, host.pid, host.start_ns,
      greatest(host.end_ns, host.start_ns) AS end_ns,
      coalesce(profile.rank, first_rank) AS rank,
      first_device_id,
      world,
      regexp_replace(path, '[/\\][^/\\]*$', '') AS folder,
      -- The profiler counts the captures of a process in their names.
      TRY_CAST(regexp_extract(coalesce(inner_folder, name), '^PROF_(\d{6})_\d{14}', 1) AS INTEGER)
        AS count_in_name
    FROM {{ ref('raw.captures') }} AS capture
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
    LEFT JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
    LEFT JOIN (
      SELECT
        capture_id, min(rank) AS first_rank, min(device_id) AS first_device_id,
        min(world) AS world
      FROM {{ ref('derived.devices') }}
      GROUP BY ALL
    ) AS devices USING (capture_id)
  ),

  marked AS (
    SELECT
      *,
      coalesce(
        pid > 0 AND start_ns - lag(end_ns) OVER namesakes BETWEEN 0 AND {{ jobs.ANY_HOST_NS }},
        false
      )
        AND coalesce(lag(count_in_name) OVER namesakes < count_in_name, true) AS follows
    FROM captures
    WINDOW namesakes AS (PARTITION BY run, hostname, pid, rank ORDER BY start_ns, capture_id)
  )

SELECT
  * EXCLUDE (count_in_name, follows),
  -- The first capture of its process.
  last(CASE WHEN NOT follows THEN capture_id END IGNORE NULLS) OVER (
    PARTITION BY run, hostname, pid, rank ORDER BY start_ns, capture_id ROWS UNBOUNDED PRECEDING
  ) AS process_id
FROM marked
