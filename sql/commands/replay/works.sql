-- The kinds of work, with their time in a mean step and the keys of `--scale` that pick them.
-- Storage: temporary.
{% import 'macros/critical_path.sql' as paths %}
WITH
  totals AS (
    SELECT
      work_id, device_key, cause, role, module, is_stall, lane_id,
      CASE WHEN cause <> 'host' THEN op END AS op,
      sum(work_ns * weight) AS mean_ns
    FROM {{ ref('commands.graph.nodes') }} AS node
    JOIN {{ ref('commands.graph.replayed_steps') }} AS step USING (device_key, step_number)
    WHERE cause IN {{ paths.OP_CAUSES }} OR cause = 'host'
    GROUP BY ALL
  )

SELECT
  job_id, worker_key, totals.*,
  string_split(module, '/') AS modules,
  list_distinct(
    CASE cause
      WHEN 'kernel' THEN [scale_key, 'op:' || op]
      WHEN 'copy' THEN ['copies']
      WHEN 'host' THEN ['host', CASE WHEN is_stall THEN 'host:stalls' ELSE 'host:launches' END]
      ELSE ['communication', 'communication:' || role, 'op:' || op]
    END || coalesce([
      'module:' || array_to_string(list_slice(modules, 1, depth), '/')
      FOR depth IN range(1, len(modules) + 1) IF cause IN ('kernel', 'copy')
    ], [])
  ) AS keys
FROM totals
JOIN {{ ref('commands.graph.devices') }} AS device USING (device_key)
