-- A fused (MC2) op computes and communicates in turns. These are the phases of each turn.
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
  -- The execution that it is a part of; joins `tasks` and `kernels`.
  {{ columns.key('task', 'part', 'task_index') }} AS task_key,
  {{ columns.device('part') }},
  -- The turn's number.
  part.turn,
  -- `communication` or `compute`.
  known.side,
  -- In communication `StartServer`, `TaskWaitRequest`, `TaskOrchestration`, `TaskLaunch`,
  -- `TaskExecute` and `Finalize`; in computing `WaitCompute` and `Compute`.
  part.phase,
  -- The data of the whole turn.
  part.size_bytes AS turn_bytes,
  {{ columns.times('part.start_ns', 'part.duration_ns', 'host.start_ns') }}
FROM phases AS part
JOIN {{ ref('data.turn_phases') }} AS known USING (phase)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
