-- The communication ops that ran, each from the first start to the last end of its main tasks.
-- Grain: one row per execution of a communication op on a device.
-- Key: collective_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('op') }},
  -- Identifies the execution; joins `collective_tasks`.
  {{ columns.key('collective', 'op', 'collective_index') }} AS collective_key,
  {{ columns.device('op') }},
  -- The vendor's name: the op's, three digits of its group, its sequence number and its run.
  op.name,
  -- The kind of collective, such as `hcom_allReduce_`; NULL at profiling level 0.
  op.op_type,
  -- The name of the communication group.
  op.group_name,
  -- How many ops the group had launched on this device since collection began.
  op.sequence_number,
  -- Which replay of a graph's op it is, from 1.
  op.replay_number,
  -- This device's rank within the group.
  op.group_rank,
  -- The ranks in the group.
  op.rank_count,
  -- The algorithm that HCCL chose.
  op.algorithm,
  -- The element type.
  op.data_type,
  -- The elements, as HCCL counts them: for a gather or a scatter, those of one rank.
  op.element_count,
  -- Their size. `collective_tasks` has what crossed the links.
  op.size_bytes,
  -- Whether it is the communication of a fused (MC2) op, whose kernel is a row of `kernels`.
  op.is_fused,
  -- Whether it was relayed through another device.
  op.is_relayed,
  -- Whether it was retried.
  op.is_retried,
  -- The model that it belongs to; NULL in eager mode.
  op.model_id,
  {{ columns.times('op.start_ns', 'op.duration_ns', 'host.start_ns') }},
  {{ columns.launch('op', is_task=false) }},
  {{ columns.step('step') }},
  {{ columns.operator('launcher') }}
FROM {{ ref('core.collectives') }} AS op
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN {{ ref('derived.steps.task_steps') }} AS step
  ON op.capture_id = step.capture_id AND op.collective_index = step.task_index
LEFT JOIN {{ ref('derived.framework.task_operators') }} AS launcher
  ON op.capture_id = launcher.capture_id AND op.collective_index = launcher.task_index
