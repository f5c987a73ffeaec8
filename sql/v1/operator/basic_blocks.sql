-- The basic blocks of a kernel, and how often each one ran. A basic block is a sequence of
-- instructions without branches. The counts come from an instrumented run, and in some captures
-- they cover only some of the cores.
-- Grain: one row per basic block of a launch.
-- Key: launch_key, map_file, basic_block_id.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('launch') }},
  -- The map file that lists the basic block.
  basic_block.map_file,
  -- The number of the basic block in `map_file`.
  basic_block.basic_block_id,
  -- The symbol of the function that contains the basic block. A mix kernel has one function for
  -- each kind of core.
  basic_block.function_name,
  -- The offset of the basic block from the start of its function.
  basic_block.offset_bytes,
  -- The start address of the basic block in the code of the kernel.
  basic_block.address,
  -- The size of the basic block. NULL for the last basic block of a function, if the parser of
  -- `msprof op` has rewritten the map file.
  basic_block.size_bytes,
  -- The number of instructions in the basic block.
  basic_block.instruction_count,
  -- The number of times that the basic block ran, summed over all cores. NULL if the executions
  -- were not counted.
  basic_block.execution_count,
  -- The total number of instructions that the basic block executed: `execution_count` times
  -- `instruction_count`.
  TRY_CAST(basic_block.execution_count::HUGEINT * basic_block.instruction_count AS BIGINT)
    AS executed_instruction_count
FROM {{ ref('core.basic_blocks') }} AS basic_block
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
