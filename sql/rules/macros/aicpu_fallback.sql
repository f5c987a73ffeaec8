-- Ops that compute on the AI CPU. Those that communicate, fetch input, or drive a kernel of their
-- own name on the cores, belong there.
WITH
  on_aicpu AS (
    FROM kernel_totals
    WHERE core_type = 'AI_CPU' AND NOT is_helper AND op_name IS NOT NULL AND op <> 'GetNext'
  ),

  namesakes AS (
    SELECT DISTINCT capture_id, task_kind_id, op_name, core_type = 'AI_CPU' AS is_on_aicpu
    FROM kernel_totals
    WINDOW same_name AS (PARTITION BY capture_id, op_name)
    QUALIFY min(is_on_aicpu) OVER same_name < max(is_on_aicpu) OVER same_name
  ),

  overlaps_seen AS (
    SELECT
      {{ DEVICE }}, op_name,
      NOT is_on_aicpu AND start_ns < max(start_ns + duration_ns) FILTER (is_on_aicpu) OVER (
        PARTITION BY {{ DEVICE }}, op_name ORDER BY start_ns, is_on_aicpu DESC
      ) AS is_driven,
      is_on_aicpu
    FROM {{ ref('sources.msprof.matching.tasks') }} AS task
    JOIN namesakes USING (capture_id, task_kind_id)
  ),

  drivers AS (
    SELECT {{ DEVICE }}, op_name
    FROM overlaps_seen
    WHERE NOT is_on_aicpu
    GROUP BY ALL
    HAVING count(*) FILTER (is_driven) > count(*) / 2
  ),

  ops AS (
    SELECT
      {{ DEVICE }}, op,
      sum(execution_count) AS execution_count, sum(total_ns) AS total_ns, max(max_ns) AS max_ns
    FROM on_aicpu
    ANTI JOIN drivers USING ({{ DEVICE }}, op_name)
    GROUP BY ALL
  )

SELECT
  {{ DEVICE }},
  op AS subject,
  total_ns AS at_stake_ns,
  format(
    '{} ran on the AI CPU {}, for {}: {} of the kernels'' time.',
    op, {{ counted('execution_count', 'time') }}, {{ time('total_ns') }},
    {{ percent('total_ns / nullif(kernel_ns, 0)') }}
  ) AS evidence
FROM ops
JOIN devices USING ({{ DEVICE }})
WHERE max_ns >= {{ threshold('long_ns') }}
  AND total_ns >= kernel_ns * {{ threshold('kernel_ratio') }}
UNION ALL BY NAME
{{ lacking(['timeline', 'kernels', 'core_types']) }}
