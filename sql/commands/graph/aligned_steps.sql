-- The place of each step in its job. Ranks can begin to collect at different steps. Unless the
-- profiler numbered those, the collectives that a rank shares with the first rank show by
-- how many.
{% set has_peers = rows('commands.graph.devices') | selectattr('has_peers') | first is defined %}
WITH
  steps AS MATERIALIZED (
    SELECT
      job_id, capture_id, device_key, worker_key, repeat_number, origin_ns, step_index, step_id,
      phase, start_ns, end_ns, step.task_count, source = 'profiler_step' AS is_numbered,
      CASE WHEN is_numbered THEN step_id ELSE row_number() OVER in_order END AS place,
      first(device_key) OVER (PARTITION BY job_id, repeat_number ORDER BY rank, device_key)
        AS first_key
    FROM {{ ref('derived.steps.steps') }} AS step
    JOIN {{ ref('commands.graph.devices') }} AS device USING (capture_id, device_id)
    WHERE step.task_count > 0 AND end_ns > start_ns
    WINDOW in_order AS (PARTITION BY device_key ORDER BY start_ns, step_index)
  ),

  leads AS (
    {% if has_peers %}
    WITH
      ops AS MATERIALIZED (
        SELECT device_key, first_key, team_id, match_number, place
        FROM {{ ref('derived.steps.task_steps') }} AS task
        JOIN (
          SELECT *, op_index AS task_index
          FROM {{ ref('derived.communication.matched_collectives') }}
        ) AS op USING (capture_id, task_index)
        JOIN (FROM steps WHERE NOT is_numbered) AS step USING (capture_id, step_index)
      )

    SELECT own.device_key, quantile_disc(own.place - other.place, 0.5) AS lead_count
    FROM ops AS own
    JOIN (FROM ops WHERE device_key = first_key) AS other USING (team_id, match_number)
    GROUP BY ALL
    {% else %}
    SELECT NULL::BIGINT AS device_key, 0 AS lead_count
    {% endif %}
  )

SELECT
  job_id, device_key, worker_key, repeat_number, origin_ns, step_index, step_id, phase, start_ns,
  end_ns, task_count, place - coalesce(lead_count, 0) AS place
FROM steps
LEFT JOIN leads USING (device_key)
