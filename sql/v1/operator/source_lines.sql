-- What each line of the author's own files cost, with the toolkit's code that was inlined on it.
-- An instruction is a line's own if no other such line is nearer to it, so those columns add up.
-- The `total_` columns also hold the author's functions that the line calls.
-- Grain: one row per launch and line that has instructions.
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
  -- The file, as the compiler saw it.
  line.path AS source_path,
  -- The line in it, from 1.
  line.line AS source_line,
  -- Its text, if `visualize_data.bin` had it.
  source.text AS source_text,
  -- Its own instructions in the code. The simulator knows only those that ran.
  line.instruction_count,
  -- How many of them were executed, on all cores together; NULL if that was not counted.
  line.execution_count AS executed_instruction_count,
  -- The sum of those executions, which overlap each other. Only the simulator has it.
  line.cycles,
  -- The cycles in which they kept a pipe busy, as in `instructions.held_cycles`.
  line.busy_cycles,
  -- The cycles in which they held a pipe by waiting.
  line.wait_cycles,
  -- The PC samples at them, on an A5.
  line.sample_count,
  -- Those of the samples in which the core did not issue.
  line.stalled_sample_count,
  -- Its instructions, with those of the functions that it calls.
  line.total_instruction_count,
  -- How many of those were executed. With only `code_exe.csv`, this and the next are all there is.
  line.total_execution_count AS total_executed_instruction_count,
  -- Their cycles.
  line.total_cycles
FROM lines AS line
LEFT JOIN {{ ref('core.line_texts') }} AS source USING ({{ LINE }})
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
