-- From each rank's arrival at an op to the meeting, and from there to the op's end on each. What a
-- rank waited beyond that was for one that is not loaded, or that could not be paired.
{% import 'commands/graph/macros/graph.sql' as graph %}
{% from 'macros/thresholds.sql' import threshold %}
WITH
  visits AS MATERIALIZED (
    SELECT op.*, device_key, unnest(coalesce(meetings, [NULL])) AS visit
    FROM {{ ref('commands.graph.collectives') }} AS op
    JOIN {{ ref('commands.graph.tasks') }} AS task USING (task_number)
  )

SELECT
  {{ graph.node('meeting', 'visit.meeting_number') }} AS target_id, device_key, 'rank' AS link,
  {{ graph.node('arrival', 'task_number') }} AS source_id, visit.wait_ns AS gap_ns,
  'dispatch' AS cause
FROM visits
WHERE visit IS NOT NULL
UNION ALL BY NAME
SELECT
  {{ graph.node('end', 'task_number') }} AS target_id, device_key, 'meeting' AS link,
  coalesce(
    {{ graph.node('meeting', 'visit.meeting_number') }}, {{ graph.node('arrival', 'task_number') }}
  ) AS source_id,
  wait_ns - coalesce(visit.wait_ns, 0) AS gap_ns, 'dispatch' AS cause,
  CASE WHEN is_whole THEN 'unexplained' ELSE 'absent_rank' END AS long_cause,
  {{ threshold('idle_gaps', 'short_ns') }} AS long_ns
FROM visits
