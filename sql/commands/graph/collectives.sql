-- The ops in which a rank waits for others, with each meeting that it is at. How long it waited
-- follows from durations alone, so the ranks' clocks need not agree.
-- Storage: temporary.
{% if not facts.has_collectives %}
SELECT
  NULL::BIGINT AS task_number, NULL::VARCHAR AS role, true AS has_computing, true AS is_split,
  true AS is_whole, NULL::BIGINT AS wait_ns
WHERE false
{% else %}
WITH
  ops AS MATERIALIZED (
    SELECT
      task_number, capture_id, device_id, group_id, op_index, is_kernel, stretch_number, role,
      has_computing, coalesce(wait_ns, 0) AS wait_ns, transfer_ns IS NOT NULL AS is_split
    FROM {{ ref('derived.communication.timings') }} AS timing
    JOIN (
      SELECT *, task_index AS op_index, NOT is_collective AS is_kernel
      FROM {{ ref('commands.graph.tasks') }}
    ) AS task USING (capture_id, op_index, is_kernel)
  ),

  present AS (
    SELECT
      task_number,
      dense_rank() OVER (ORDER BY team_id, match_number, signature, stretch_number)
        AS meeting_number,
      -- The rest was spent on a rank that is not in the graph.
      arrival.wait_ns - min(arrival.wait_ns) OVER meeting AS wait_ns
    FROM {{ ref('derived.communication.arrivals') }} AS arrival
    JOIN ops USING (capture_id, op_index, is_kernel)
    WINDOW meeting AS (PARTITION BY team_id, match_number, signature, stretch_number)
    QUALIFY count(*) OVER meeting > 1
  ),

  met AS (
    SELECT
      task_number, max(wait_ns) AS peer_wait_ns,
      list(struct_pack(meeting_number, wait_ns)) AS meetings
    FROM present
    GROUP BY ALL
  ),

  teams AS (
    SELECT
      capture_id, device_id, group_id,
      is_loaded IS TRUE
        AND bool_and(job_id IS NOT NULL) OVER (PARTITION BY run, job_number, group_id) AS is_whole
    FROM {{ ref('derived.communication.groups') }} AS team
    LEFT JOIN (
      SELECT DISTINCT capture_id, device_id, job_id FROM {{ ref('commands.graph.legs') }}
    ) AS present USING (capture_id, device_id)
  )

SELECT
  task_number, role, has_computing, is_split, meetings,
  -- Whether all ranks of its group are in the graph.
  is_whole,
  coalesce(peer_wait_ns, 0) AS peer_wait_ns,
  greatest(wait_ns, peer_wait_ns) AS wait_ns
FROM ops
JOIN teams USING (capture_id, device_id, group_id)
LEFT JOIN met USING (task_number)
{% endif %}
