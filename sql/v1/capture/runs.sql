-- The totals of each run, which is the set of captures that were loaded under one name.
-- `capture_jobs` shows whether the captures of a run belong to several jobs.
-- Grain: one row per run.
-- Key: run.
-- Scope: run.
-- Version: 1.
{% import 'macros/folders.sql' as folders %}
WITH
  ranks AS (
    SELECT capture.run, count(DISTINCT ranked.rank) AS rank_count
    FROM (
      SELECT capture_id, rank FROM {{ ref('derived.devices') }}
      UNION ALL
      SELECT capture_id, rank FROM {{ ref('core.processes') }}
    ) AS ranked
    JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
    GROUP BY ALL
  )

SELECT
  -- The name of the run; joins `captures`.
  run,
  -- The number of captures in the run.
  count(*) AS capture_count,
  -- The number of distinct ranks in the run.
  coalesce(any_value(ranks.rank_count), 0) AS rank_count,
  -- The number of rows that the captures of the run have in `kernels`.
  sum(capture.kernel_count)::BIGINT AS kernel_count,
  -- The number of rows that the captures of the run have in `launches`.
  sum(capture.launch_count)::BIGINT AS launch_count,
  -- The start time of the first capture of the run, in UTC. If `start_ns` is NULL, the time comes
  -- from a folder name, and is the local time of the machine.
  {{ folders.earliest('capture') }} AS captured_at,
  -- The start time of the first capture of the run, in ns since the Unix epoch.
  min(capture.start_ns) AS start_ns,
  -- The end time of the last capture of the run, in ns since the Unix epoch.
  max(capture.end_ns) AS end_ns
FROM {{ ref('v1.capture.captures') }} AS capture
LEFT JOIN ranks USING (run)
GROUP BY run
