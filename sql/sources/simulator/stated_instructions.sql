-- The counts in the vendor's CSV files, or else in its charts.
-- Grain: one row per launch, core and address.
-- Key: capture_id, launch_number, core_name, address.
-- Storage: temporary.
-- Needs: raw.simulator_instructions or raw.code_chart_instructions.
{% import 'macros/code.sql' as code %}
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
WITH
  stated AS (
    SELECT
      {{ instructions.LAUNCH }}, name, operands, execution_count, cycles, running_us,
      coalesce(core_name, 'core0') AS core_name,
      {{ instructions.address('listed.address') }} AS address,
      {{ code.pipe('listed.pipe') }} AS pipe,
      1 AS preference
    FROM {{ ref('raw.simulator_instructions') }} AS listed
    JOIN {{ ref('raw.simulator_files') }} AS file USING (capture_id, file_id)
    UNION ALL BY NAME
    SELECT listed.* EXCLUDE (file_id), launch_number, 2 AS preference
    FROM {{ ref('sources.kernel_code.chart_instructions') }} AS listed
    JOIN {{ ref('raw.simulator_files') }} AS file USING (capture_id, file_id)
  )

SELECT
  * EXCLUDE (preference) REPLACE (
    CASE WHEN cycles >= 0 AND cycles <> {{ instructions.MOST_CYCLES }} THEN cycles END AS cycles
  )
FROM stated
WHERE address IS NOT NULL AND core_name IS NOT NULL AND execution_count > 0
  AND coalesce(pipe, '') NOT IN ('cachemiss', 'usermark')
QUALIFY row_number() OVER (
  PARTITION BY {{ instructions.LAUNCH }}, core_name, address
  ORDER BY preference, execution_count DESC, cycles DESC
) = 1
