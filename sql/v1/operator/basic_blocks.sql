-- A kernel's straight runs of instructions, and how often each ran. The counts come from an
-- instrumented run, and in some captures cover only part of the cores.
-- Grain: one row per basic block of a launch.
-- Key: launch_key, map_file, basic_block_id.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('launch') }},
  -- The file that lists it.
  basic_block.map_file,
  -- Its number in that file.
  basic_block.basic_block_id,
  -- The symbol of its function. A mix kernel has one for each kind of core.
  basic_block.function_name,
  -- Where it begins in its function.
  basic_block.offset_bytes,
  -- Where it begins in the kernel's code.
  basic_block.address,
  -- Its length; NULL for a function's last one once the vendor's parser has rewritten the map.
  basic_block.size_bytes,
  -- Its instructions.
  basic_block.instruction_count,
  -- How often it ran, on all cores together; NULL if that was not counted.
  basic_block.execution_count,
  -- The instructions that it executed in all.
  TRY_CAST(basic_block.execution_count::HUGEINT * basic_block.instruction_count AS BIGINT)
    AS executed_instruction_count
FROM {{ ref('core.basic_blocks') }} AS basic_block
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
