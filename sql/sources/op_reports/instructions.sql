-- The instructions in a device's visualize_data.bin, which counts all cores together.
-- Into: core.instructions.
-- Needs: raw.code_chart_instructions.
SELECT
  capture_id, launch_number, address, pipe, name, operands,
  true AS is_chosen,
  -- With PC sampling alone, every count is 0.
  CASE WHEN max(execution_count) OVER (PARTITION BY capture_id, launch_number) > 0
    THEN execution_count
  END AS execution_count
FROM {{ ref('sources.kernel_code.chart_instructions') }} AS listed
JOIN {{ ref('sources.kernel_code.launch_files') }} AS file USING (capture_id, file_id)
WHERE core_name = 'ALL'
