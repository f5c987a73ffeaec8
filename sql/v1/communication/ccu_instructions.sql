-- The instructions that the CCUs of an Ascend 950 ran inside their tasks: loop groups, which move
-- data, and waits. A CCU is the unit that runs collectives.
-- Grain: one row per execution of a loop group or a wait.
-- Key: none.
-- Version: 1.
{% import 'macros/ccu.sql' as ccu %}
{% import 'macros/columns.sql' as columns %}
{% import 'macros/task_parts.sql' as task_parts %}
WITH
  instructions AS (
    {{ task_parts.with_task(ref('core.ccu_instructions')) }}
  )

SELECT
  {{ columns.capture_id('part') }},
  -- The task that the instruction is part of; joins `tasks` and `collective_tasks`.
  {{ columns.key('task', 'part', 'task_index') }} AS task_key,
  -- The communication operator that the instruction is part of; joins `collectives`.
  {{ columns.key('collective', 'member', 'collective_index') }} AS collective_key,
  {{ columns.device('part') }},
  -- The die whose CCU ran the instruction.
  part.die_id,
  -- The name of the CCU program that the task ran.
  part.mission,
  -- The position of the instruction in the CCU program.
  part.instruction_id,
  -- The kind of instruction: `LoopGroup` or `Wait`.
  {{ ccu.name('part') }} AS name,
  {{ columns.times('part.start_ns', 'part.duration_ns', 'host.start_ns') }},
  -- The channels that the instruction uses, separated by commas. The view `samples` has the delays
  -- of the channels.
  part.channels,
  -- The ranks at the other ends of the channels, separated by commas. These are ranks within the
  -- communication group.
  part.peers,
  -- The size of the input of a loop group.
  part.size_bytes,
  -- `size_bytes` divided by the duration, in GB/s (10^9 bytes per second).
  part.size_bytes / nullif(part.duration_ns, 0) AS bandwidth_gb_per_s,
  -- The reduction, if the instruction performs one: `SUM`, `PROD`, `MAX` or `MIN`.
  part.reduce_op,
  -- The data type of the elements that the instruction reduces.
  part.input_type AS data_type,
  -- For a wait, the rank whose signal ended the wait.
  part.last_rank
FROM instructions AS part
LEFT JOIN {{ ref('core.collective_tasks') }} AS member USING (capture_id, task_index)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
