-- The changes that would mend each kind of finding, where scaling some work says it fairly. An op
-- loses the share of its time that is at stake, on every rank, since ranks run the same code.
{% from 'macros/thresholds.sql' import threshold %}
{% set OP_RULES = ['aicpu_fallback', 'bounding_pipe', 'idle_cores', 'unaligned_shapes'] %}
{% set WHOLE_KEYS = {
  'host_bound': 'host:launches', 'host_stall': 'host:stalls',
  'exposed_communication': 'communication', 'exposed_copies': 'copies',
} %}
WITH
  devices AS MATERIALIZED (
    FROM {{ ref('commands.graph.devices') }} AS device
    SEMI JOIN (FROM {{ ref('commands.replay.steps') }} WHERE step_index IS NOT NULL) AS step
      USING (job_id)
    -- Without launches, nothing shows when the host would set the pace.
    ANTI JOIN (FROM {{ ref('commands.graph.tasks') }} WHERE NOT has_launches) AS task USING (job_id)
  ),

  ops AS MATERIALIZED (
    SELECT capture_id, device_id, op, sum(total_ns) AS total_ns
    FROM {{ ref('derived.totals.kernels') }}
    GROUP BY ALL
  ),

  op_stakes AS (
    {% for rule in OP_RULES %}
    SELECT '{{ rule }}' AS rule, capture_id, device_id, subject AS op, at_stake_ns
    FROM {{ ref('rules.' ~ rule) }}{{ ' UNION ALL' if not loop.last }}
    {% endfor %}
  ),

  kernels AS (
    SELECT capture_id, device_id, sum(total_ns) AS kernel_ns FROM ops GROUP BY ALL
  ),

  device_stakes AS (
    SELECT 'throttling' AS rule, capture_id, device_id, at_stake_ns
    FROM {{ ref('rules.throttling') }}
    UNION ALL
    SELECT 'slow_rank', capture_id, device_id, sum((mean_ns - usual_ns) * op_count) AS excess_ns
    FROM {{ ref('derived.communication.usual_times') }}
    WHERE is_shared
    GROUP BY ALL
    HAVING excess_ns >= sum(op_ns) * {{ threshold('slow_rank', 'delay_ratio') }} / 2
  ),

  -- Ranks that are not loaded may have the same fault.
  partial_jobs AS (
    SELECT job_id
    FROM {{ ref('commands.graph.tasks') }} AS task
    JOIN {{ ref('commands.graph.collectives') }} AS op USING (task_number)
    WHERE NOT is_whole
  ),

  shares AS (
    SELECT job_id, rule, op, 'op:' || op AS key, max(at_stake_ns / total_ns) AS saved_ratio
    FROM op_stakes
    JOIN ops USING (capture_id, device_id, op)
    JOIN devices USING (capture_id, device_id)
    GROUP BY ALL
    UNION ALL
    SELECT job_id, rule, NULL, scale_key, max(at_stake_ns / kernel_ns)
    FROM device_stakes
    JOIN kernels USING (capture_id, device_id)
    JOIN devices USING (capture_id, device_id)
    ANTI JOIN partial_jobs USING (job_id)
    GROUP BY ALL
    UNION ALL
    SELECT DISTINCT
      job_id, unnest({{ WHOLE_KEYS | list }}), NULL, unnest({{ WHOLE_KEYS.values() | list }}), 1
    FROM devices
  )

SELECT
  job_id, rule, op,
  list({'key': key, 'factor': round(greatest(1 - saved_ratio, 0), 3)} ORDER BY key) AS changes
FROM shares
WHERE saved_ratio > 0
GROUP BY ALL
ORDER BY ALL
