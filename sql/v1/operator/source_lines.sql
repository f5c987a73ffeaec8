-- The cost of each line in the source files of the kernel's author, including the CANN toolkit code
-- that was inlined at that line. Each instruction belongs to only one line, which is its innermost
-- line in these files, so the columns without `total_` can be summed over lines. The `total_`
-- columns also include the author's functions that the line calls.
-- Grain: one row per launch and source line that has instructions.
-- Key: launch_key, source_path, source_line.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% set LINE = 'capture_id, launch_number, path, line' %}
{% macro own(value) -%}
TRY_CAST(sum({{ value }} * is_innermost::INTEGER) AS BIGINT)
{%- endmacro %}
WITH
  lines AS (
    SELECT
      {{ LINE }},
      count(*) FILTER (is_innermost) AS instruction_count,
      {% for name in (
        'execution_count', 'cycles', 'busy_cycles', 'wait_cycles', 'sample_count',
        'stalled_sample_count',
      ) %}
      {{ own('cost.' ~ name) }} AS {{ name }},
      {% endfor %}
      count(*) AS total_instruction_count,
      TRY_CAST(sum(cost.execution_count) AS BIGINT) AS total_execution_count,
      TRY_CAST(sum(cost.cycles) AS BIGINT) AS total_cycles
    FROM {{ ref('core.code_lines') }} AS own
    JOIN {{ ref('derived.launches.addresses') }} AS cost USING (capture_id, launch_number, address)
    GROUP BY {{ LINE }}
    UNION ALL BY NAME
    SELECT {{ LINE }}, execution_count AS total_execution_count, cycles AS total_cycles
    FROM {{ ref('core.line_totals') }} AS stated
    ANTI JOIN {{ ref('core.code_lines') }} AS own USING (capture_id, launch_number)
  )

SELECT
  {{ columns.operator_launch('launch') }},
  -- The path of the source file, as the compiler recorded it.
  line.path AS source_path,
  -- The line number in the source file, starting at 1.
  line.line AS source_line,
  -- The text of the line. NULL if `visualize_data.bin` does not contain it.
  source.text AS source_text,
  -- The number of instructions in the code that belong to this line. The simulator knows only the
  -- instructions that ran.
  line.instruction_count,
  -- The number of executions of this line's instructions, summed over all cores. NULL if the
  -- executions were not counted.
  line.execution_count AS executed_instruction_count,
  -- The total cycles of all executions of this line's instructions. Executions overlap each other.
  -- Only the simulator provides this value.
  line.cycles,
  -- The cycles in which this line's instructions kept a pipe busy, as in
  -- `instructions.held_cycles`.
  line.busy_cycles,
  -- The cycles in which this line's instructions blocked a pipe by waiting.
  line.wait_cycles,
  -- The number of PC samples at this line's instructions, on an Ascend 950.
  line.sample_count,
  -- The number of PC samples at this line's instructions in which the core was stalled and issued
  -- no instruction.
  line.stalled_sample_count,
  -- The number of instructions of this line, including the functions that the line calls.
  line.total_instruction_count,
  -- The number of executions of this line's instructions, including the functions that the line
  -- calls. If the capture has only `code_exe.csv`, this column and `total_cycles` are the only
  -- costs that are known.
  line.total_execution_count AS total_executed_instruction_count,
  -- The total cycles of this line's instructions, including the functions that the line calls.
  line.total_cycles
FROM lines AS line
LEFT JOIN {{ ref('core.line_texts') }} AS source USING ({{ LINE }})
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
