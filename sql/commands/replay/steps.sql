-- The steps that are measured, each with the nodes between which it is timed.
-- Storage: temporary.
WITH
  steps AS MATERIALIZED (
    SELECT
      *,
      CASE WHEN has_previous THEN lag(node_id) OVER (PARTITION BY leg_id ORDER BY step_number) END
        AS previous_id,
      first(device_key) OVER by_length AS longest_key,
      first(step_ns) OVER by_length AS longest_ns
    FROM {{ ref('commands.graph.step_ends') }}
    WINDOW by_length AS (PARTITION BY step_number ORDER BY step_ns DESC, device_key)
    QUALIFY is_measured
  ),

  {% if facts.has_collectives %}
  tails AS MATERIALIZED (
    SELECT
      device_key, step_number, longest_key, longest_ns, visit.meeting_number,
      steps.end_ns - task.start_ns - visit.wait_ns AS tail_ns
    FROM (
      SELECT task_number, unnest(meetings) AS visit FROM {{ ref('commands.graph.collectives') }}
    ) AS op
    JOIN {{ ref('commands.graph.tasks') }} AS task USING (task_number)
    JOIN steps USING (device_key, step_number)
    WHERE NOT has_previous
  ),

  {% endif %}
  -- A first step can be shorter on a rank that merely began it later. The last meeting with the
  -- rank where it is longest shows how much sooner it ended.
  late_starts AS (
    {% if facts.has_collectives %}
    SELECT
      own.device_key, own.step_number,
      own.longest_ns - greatest(arg_min(other.tail_ns - own.tail_ns, own.tail_ns), 0) AS reach_ns
    FROM tails AS own
    JOIN (FROM tails WHERE device_key = longest_key) AS other USING (meeting_number)
    GROUP BY own.device_key, own.step_number, own.longest_ns
    {% else %}
    SELECT device_key, step_number, step_ns AS reach_ns FROM steps
    {% endif %}
  )

SELECT
  job_id, device_key, worker_key, capture_id, device_id, step_number, step_index, step_id, end_ns,
  step_ns, weight, node_id,
  -- The share of its time for which no step in the graph stands.
  greatest(1 - sum(weight * step_ns) OVER (PARTITION BY worker_key) / steps.mean_step_ns, 0)
    AS left_out_ratio,
  coalesce(previous_id, 0) AS previous_id,
  coalesce(reach_ns - step_ns, 0) AS late_ns,
  mean_step_ns + sum(weight * coalesce(reach_ns - step_ns, 0)) OVER (PARTITION BY worker_key)
    AS mean_step_ns,
  job_id + step_number - min(step_number) OVER (PARTITION BY job_id) AS path_id
FROM steps
JOIN {{ ref('commands.graph.devices') }} AS device USING (job_id, device_key, worker_key)
LEFT JOIN late_starts USING (device_key, step_number)
ORDER BY path_id, device_key
