-- The job of each process. No capture names its job, and the clocks of hosts can differ. So a run
-- is divided by a clash: a process that has the rank or the device of one that has ended. The later
-- job then begins after the longest pause between the two. It is also divided by a long silence.
-- A communication group outweighs a silence or a clash of devices, since hosts can share a name.
-- Processes that have one rank at the same time are replicas.
-- Grain: one row per process of a run.
-- Key: process_id.
-- Scope: run.
{% import 'macros/devices.sql' as devices %}
{% import 'macros/jobs.sql' as jobs %}
WITH
  whole AS (
    SELECT
      process_id, run, hostname, pid, rank, min(folder) AS folder, min(world) AS world,
      min(first_device_id) AS device_id, min(start_ns) AS start_ns, max(end_ns) AS end_ns
    FROM {{ ref('derived.jobs.capture_processes') }}
    GROUP BY ALL
  ),

  pauses AS (
    SELECT
      *,
      start_ns - lag(start_ns) OVER in_order AS pause_ns,
      start_ns - max(end_ns) OVER (in_order ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
        AS silence_ns,
      lag(world) OVER in_order AS previous_world,
      lag(hostname) OVER in_order AS previous_hostname,
      lag(rank) OVER in_order AS previous_rank
    FROM whole
    WINDOW in_order AS (PARTITION BY run ORDER BY start_ns, process_id)
  ),

  processes AS MATERIALIZED (
    SELECT
      *,
      silence_ns > CASE
        WHEN world = previous_world THEN NULL
        WHEN (hostname IS DISTINCT FROM previous_hostname) THEN {{ jobs.ANY_HOST_NS }}
        WHEN rank IS NULL OR previous_rank IS NULL THEN {{ jobs.UNRANKED_NS }}
        ELSE {{ jobs.SAME_HOST_NS }}
      END AS follows_silence
    FROM pauses
  ),

  clashes AS (
    SELECT
      run, process_id, start_ns AS until_ns, place LIKE 'rank %' AS is_of_rank,
      max(start_ns) OVER earlier AS after_ns
    FROM (
      SELECT
        *,
        -- In containers, ranks share a device's number. So do hosts, which a table does not name.
        unnest([
          'rank ' || rank,
          CASE WHEN coalesce(hostname, pid::VARCHAR) IS NOT NULL THEN
            concat_ws(' ', 'device', hostname) || ' ' || nullif(device_id, {{ devices.NONE }})
          END
        ]) AS place
      FROM processes
    )
    WHERE place IS NOT NULL
    WINDOW earlier AS (
      PARTITION BY run, place
      ORDER BY start_ns, process_id
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
    QUALIFY max(end_ns) OVER earlier < start_ns
  ),

  cuts AS (
    SELECT
      clash.run, is_of_rank,
      arg_max(process.process_id, (pause_ns, start_ns)) AS process_id,
      arg_max(start_ns, (pause_ns, start_ns)) AS at_ns
    FROM clashes AS clash
    JOIN processes AS process
      ON clash.run = process.run AND start_ns > after_ns AND start_ns <= until_ns
    GROUP BY clash.run, clash.process_id, after_ns, is_of_rank
  ),

  group_spans AS (
    SELECT run, min(start_ns) AS first_ns, max(start_ns) AS last_ns
    FROM (SELECT capture_id, unnest(group_ids) AS group_id FROM {{ ref('derived.devices') }})
    JOIN {{ ref('derived.jobs.capture_processes') }} USING (capture_id)
    WHERE group_id IS NOT NULL
    GROUP BY run, group_id
    HAVING count(DISTINCT rank) = count(DISTINCT process_id)
  ),

  beginnings AS (
    SELECT process_id, true AS is_first
    FROM cuts
    ANTI JOIN group_spans AS span
      ON cuts.run = span.run AND NOT is_of_rank AND at_ns > first_ns AND at_ns <= last_ns
    UNION
    SELECT process_id, true FROM processes WHERE follows_silence
  ),

  numbered AS (
    SELECT
      *,
      1 + count(is_first) OVER (
        PARTITION BY run ORDER BY start_ns, process_id ROWS UNBOUNDED PRECEDING
      ) AS job_number
    FROM processes
    LEFT JOIN beginnings USING (process_id)
  ),

  counted AS (
    SELECT
      *,
      count(rank) OVER same_rank AS holder_count,
      count(rank) OVER (PARTITION BY run, job_number, rank, folder) AS neighbour_count,
      row_number() OVER (same_rank ORDER BY hostname, device_id, folder, pid, process_id) AS place,
      dense_rank() OVER (PARTITION BY run, job_number ORDER BY rank IS NULL, folder)
        AS folder_number
    FROM numbered
    WINDOW same_rank AS (PARTITION BY run, job_number, rank)
  )

SELECT
  process_id,
  job_number,
  -- The most processes of its job that have one rank.
  greatest(max(holder_count) OVER same_job, 1) AS replica_count,
  -- By their folders if each has one, or else by their devices. NULL if a replica lacks its rank.
  CASE
    WHEN replica_count = 1 THEN 1
    WHEN rank IS NULL THEN NULL
    WHEN max(neighbour_count) OVER same_job = 1
      AND max(folder_number) FILTER (rank IS NOT NULL) OVER same_job = replica_count
      THEN folder_number
    WHEN holder_count = replica_count THEN place
  END AS replica_number
FROM counted
WINDOW same_job AS (PARTITION BY run, job_number)
