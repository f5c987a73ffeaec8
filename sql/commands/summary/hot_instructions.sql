-- The costliest instructions of the kernel that took the most time, by the best measure it has.
-- Without a timeline that is the count, since summed cycles overlap.
{% import 'commands/macros/job.sql' as this with context %}
{% set ADDRESS = 'capture_id, launch_number, address' %}
WITH
  typical AS (
    {{ this.typical_launches(1) }}
  ),

  names AS (
    SELECT {{ ADDRESS }}, min(name) AS name, min(pipe) AS pipe, min(waits_for) AS waits_for
    FROM {{ ref('core.instructions') }}
    GROUP BY ALL
  ),

  costs AS (
    SELECT
      *,
      busy_cycles + wait_cycles AS held_cycles,
      CASE
        WHEN max(held_cycles) OVER () > 0 THEN held_cycles
        WHEN max(sample_count) OVER () > 0 THEN sample_count
        WHEN name IS NOT NULL THEN execution_count
      END AS cost
    FROM {{ ref('derived.launches.addresses') }} AS counted
    JOIN typical USING (capture_id, launch_number)
    LEFT JOIN names USING ({{ ADDRESS }})
  )

SELECT
  address, name, pipe, waits_for, path AS source_path, line AS source_line,
  TRY_CAST(execution_count AS BIGINT) AS execution_count,
  TRY_CAST(held_cycles AS BIGINT) AS held_cycles,
  TRY_CAST(sample_count AS BIGINT) AS sample_count,
  cost / sum(cost) OVER () AS cost_ratio
FROM costs
LEFT JOIN (FROM {{ ref('core.code_lines') }} WHERE is_innermost) AS own USING ({{ ADDRESS }})
WHERE cost > 0
ORDER BY cost DESC, address
LIMIT {{ top }}
