-- The basic blocks that executed the most instructions, in the kernel that took the most time.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(1) }}
  )

SELECT
  function_name, address, instruction_count, execution_count,
  executed_instruction_count / sum(executed_instruction_count) OVER () AS cost_ratio
FROM {{ ref('v1.operator.basic_blocks') }} JOIN typical USING (launch_key, kernel_name)
WHERE executed_instruction_count > 0
ORDER BY cost_ratio DESC, address
LIMIT {{ top }}
