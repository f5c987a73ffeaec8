-- The communication operators (HCCL operators) that ran. An operator lasts from the first start to
-- the last end of its master tasks.
-- Grain: one row per execution of a communication operator on a device.
-- Key: collective_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('op') }},
  -- Identifies the execution of the operator; joins `collective_tasks`.
  {{ columns.key('collective', 'op', 'collective_index') }} AS collective_key,
  {{ columns.device('op') }},
  -- The name that msprof gives the execution, as in `Op Name` in `op_summary.csv`. It consists of
  -- the operator name, three digits that identify the group, the sequence number and the replay
  -- number.
  op.name,
  -- The operator type, such as `hcom_allReduce_`. NULL at profiling level 0.
  op.op_type,
  -- The name of the communication group.
  op.group_name,
  -- The number of operators that the group had launched on this device before this operator,
  -- counted from the start of profiling.
  op.sequence_number,
  -- For an operator in a graph, the number of the graph replay, starting at 1.
  op.replay_number,
  -- The rank of this device within the communication group.
  op.group_rank,
  -- The number of ranks in the communication group.
  op.rank_count,
  -- The algorithm that HCCL chose.
  op.algorithm,
  -- The data type of the elements.
  op.data_type,
  -- The number of elements, as HCCL counts them. For a gather or a scatter, it is the number of
  -- elements of one rank.
  op.element_count,
  -- The size of the elements in `element_count`. `collective_tasks` has the bytes that were
  -- actually sent over the links.
  op.size_bytes,
  -- Whether this is the communication part of an MC2 operator. The kernel of the MC2 operator is a
  -- row of `kernels`.
  op.is_fused,
  -- Whether the communication was relayed through another device.
  op.is_relayed,
  -- Whether the operator was retried.
  op.is_retried,
  -- The id of the model (graph) that the operator belongs to. NULL in eager mode.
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
