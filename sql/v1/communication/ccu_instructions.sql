-- What a 950's collective units did inside their tasks: loop groups, which move data, and waits.
-- Grain: one row per execution of such an instruction.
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
  -- The execution that it is a part of; joins `tasks` and `collective_tasks`.
  {{ columns.key('task', 'part', 'task_index') }} AS task_key,
  -- That task's op; joins `collectives`.
  {{ columns.key('collective', 'member', 'collective_index') }} AS collective_key,
  {{ columns.device('part') }},
  -- The die whose unit ran it.
  part.die_id,
  -- The name of the task's program.
  part.mission,
  -- Its place in the unit's program.
  part.instruction_id,
  -- `LoopGroup` or `Wait`.
  {{ ccu.name('part') }} AS name,
  {{ columns.times('part.start_ns', 'part.duration_ns', 'host.start_ns') }},
  -- The channels that it uses, joined by commas. `samples` has their delays.
  part.channels,
  -- The ranks at their other ends, within the group.
  part.peers,
  -- The size of a loop group's input.
  part.size_bytes,
  -- That over its duration, in 10^9 bytes a second.
  part.size_bytes / nullif(part.duration_ns, 0) AS bandwidth_gb_per_s,
  -- `SUM`, `PROD`, `MAX` or `MIN`, if it reduces.
  part.reduce_op,
  -- The element type that it reduces.
  part.input_type AS data_type,
  -- The rank whose signal ended a wait.
  part.last_rank
FROM instructions AS part
LEFT JOIN {{ ref('core.collective_tasks') }} AS member USING (capture_id, task_index)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
