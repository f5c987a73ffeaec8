-- What each op took in each measured step on each device.
{% import 'macros/critical_path.sql' as paths %}
SELECT
  capture_id, device_id, path_id, cause, op, count(*) AS execution_count,
  sum(work_ns)::BIGINT AS total_ns
FROM {{ ref('commands.graph.nodes') }} AS node
JOIN {{ ref('commands.replay.steps') }} AS step USING (device_key, step_number)
WHERE cause IN {{ paths.OP_CAUSES }}
GROUP BY ALL
