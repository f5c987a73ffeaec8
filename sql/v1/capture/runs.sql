-- The captures under one name, taken together. `capture_jobs` shows if they are of several jobs.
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
  -- The run's name; joins `captures`.
  run,
  -- Its captures.
  count(*) AS capture_count,
  -- The distinct ranks among them.
  coalesce(any_value(ranks.rank_count), 0) AS rank_count,
  -- Their rows in `kernels`.
  sum(capture.kernel_count)::BIGINT AS kernel_count,
  -- Their rows in `launches`.
  sum(capture.launch_count)::BIGINT AS launch_count,
  -- When its first capture began, in UTC. Without `start_ns` it is from a folder's name, in the
  -- machine's local time.
  {{ folders.earliest('capture') }} AS captured_at,
  -- When its first capture began, in ns since the Unix epoch.
  min(capture.start_ns) AS start_ns,
  -- When its last capture ended, in ns since the Unix epoch.
  max(capture.end_ns) AS end_ns
FROM {{ ref('v1.capture.captures') }} AS capture
LEFT JOIN ranks USING (run)
GROUP BY run
