-- The costliest lines of the kernel that took the most time, by the best measure that it has.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(1) }}
  ),

  lines AS (
    SELECT
      *,
      busy_cycles + wait_cycles AS held_cycles,
      CASE
        WHEN max(held_cycles) OVER () > 0 THEN held_cycles
        WHEN max(sample_count) OVER () > 0 THEN sample_count
        ELSE executed_instruction_count
      END AS cost
    FROM {{ ref('v1.operator.source_lines') }} AS line
    JOIN typical USING (capture_id, launch_key, kernel_name)
  )

SELECT
  source_path, source_line, source_text, busy_cycles, wait_cycles, sample_count,
  coalesce(executed_instruction_count, total_executed_instruction_count) AS execution_count,
  cost / sum(cost) OVER () AS cost_ratio
FROM lines
WHERE cost > 0 OR (instruction_count IS NULL AND total_executed_instruction_count > 0)
ORDER BY cost DESC, execution_count DESC, source_path, source_line
LIMIT {{ top }}
