-- The paths' time in a mean step, by all that a part can be told by.
WITH
  weights AS (
    SELECT path_id, max(weight) AS weight FROM {{ ref('commands.replay.steps') }} GROUP BY ALL
  )

SELECT
  cause, rank, work_id,
  CASE WHEN work_id IS NOT NULL AND cause <> 'host' THEN op END AS op,
  sum(duration_ns * weight) AS path_ns
FROM {{ ref('commands.replay.parts') }} AS part
JOIN weights USING (path_id)
JOIN {{ ref('commands.graph.devices') }} AS device USING (capture_id, device_id)
GROUP BY ALL
HAVING path_ns > 0
ORDER BY ALL
