-- The phases of each turn of an MC2 operator. An MC2 operator is a fused kernel that computes and
-- communicates in several turns (rounds).
-- Grain: one row per phase of a turn.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/task_parts.sql' as task_parts %}
WITH
  phases AS (
    {{ task_parts.with_task(ref('core.turn_phases')) }}
  )

SELECT
  {{ columns.capture_id('part') }},
  -- The execution of the task that the phase is part of; joins `tasks` and `kernels`.
  {{ columns.key('task', 'part', 'task_index') }} AS task_key,
  {{ columns.device('part') }},
  -- The number of the turn.
  part.turn,
  -- The part of the operator that the phase belongs to: `communication` or `compute`.
  known.side,
  -- The name of the phase. The communication phases are `StartServer`, `TaskWaitRequest`,
  -- `TaskOrchestration`, `TaskLaunch`, `TaskExecute` and `Finalize`. The compute phases are
  -- `WaitCompute` and `Compute`.
  part.phase,
  -- The size of the data of the whole turn, not only of this phase.
  part.size_bytes AS turn_bytes,
  {{ columns.times('part.start_ns', 'part.duration_ns', 'host.start_ns') }}
FROM phases AS part
JOIN {{ ref('data.turn_phases') }} AS known USING (phase)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
