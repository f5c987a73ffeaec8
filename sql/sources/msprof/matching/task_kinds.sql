-- What executions of the same thing share, with the details that only the vendor's reports show.
-- Grain: one row per distinct kind of execution.
-- Key: capture_id, task_kind_id.
-- Storage: stored.
{% import 'macros/collectives.sql' as collectives %}
{% import 'macros/lookup.sql' as lookup %}
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
WITH
  kinds AS (
    {{ rows.interned(
      ref('sources.msprof.matching.matches'), facts.EXECUTION, 'task_kind_id', 'task_index'
    ) }}
  ),

  typed AS (
    SELECT
      kind.*,
      op.* EXCLUDE (capture_id, submission_kind_id),
      coalesce(list_contains(op.op_context_ids, kind.context_id::BIGINT), false) AS is_op_context,
      is_op_context AND op.op_name IS NOT NULL AS is_op,
      CASE
        WHEN kind.context_id <> {{ codes.NONE }}
          THEN {{ lookup.enum_name('subtask_type', 'kind.type_code') }}
        WHEN host.task_types IS NULL THEN 'Other'
        ELSE coalesce(known.name, kind.type_code::VARCHAR)
      END AS device_type
    FROM kinds AS kind
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
    LEFT JOIN {{ ref('sources.msprof.host.submitted_ops') }} AS op
      USING (capture_id, submission_kind_id)
    LEFT JOIN {{ ref('data.enums') }} AS known
      ON known.enum_name = host.task_types AND known.code = kind.type_code
  ),

  placed AS (
    SELECT
      *,
      coalesce(is_communication, false) AS is_in_collective,
      -- A sub-task's own type says more than that of its launch.
      CASE
        WHEN is_op OR kind.has_subtasks THEN NULL
        WHEN kind.context_id <> {{ codes.NONE }} THEN device_type
        ELSE coalesce(runtime_type, device_type)
      END AS plain_type,
      -- Without context records the task around a sub-task is the op, and has the time.
      coalesce(regexp_matches(plain_type, '^(KERNEL|AI|MIX)'), false) AND NOT coalesce(
        op_name IS NOT NULL AND list_contains(op_context_ids, {{ codes.NONE }}), false
      ) AS is_unnamed,
      CASE
        WHEN NOT (is_op OR is_unnamed) THEN CASE
          WHEN is_in_collective OR kind.has_subtasks THEN 'helper'
          WHEN regexp_matches(plain_type, '^MEMCPY|DMA') THEN 'copy'
          ELSE 'wait'
        END
        WHEN is_on_group_stream AND coalesce(op_task_type, runtime_core_type) = 'AI_CPU'
          THEN 'helper'
        WHEN is_in_collective AND node_name IS NOT NULL OR op_name LIKE '%AicpuKernel' THEN 'helper'
        WHEN is_in_collective OR op_task_type = 'COMMUNICATION' OR op_name LIKE '%AivKernel'
          OR {{ collectives.is_kernel_of_one('kernel_name') }}
          THEN 'communication'
        ELSE 'compute'
      END AS role
    FROM typed AS kind
  )

SELECT
  capture_id,
  task_kind_id,
  {{ facts.EXECUTION | join(',\n  ') }},
  -- The device's name for the type of the task or sub-task.
  device_type,
  runtime_type,
  kernel_name,
  model_id,
  model_name,
  copy_bytes,
  copy_direction,
  -- Whether the host's records name this very task or sub-task, and not only its ids.
  coalesce(
    is_op_context OR is_communication OR is_from_node AND context_id = {{ codes.NONE }}, false
  ) AS is_announced,
  is_in_collective AS is_communication,
  coalesce(is_master, false) AS is_master,
  coalesce(is_event, false) AS is_event,
  node_name,
  node_op_type,
  -- Whether it is an op, and not the wrapper around one, a copy, a wait and so on.
  is_op,
  role,
  -- Whether it is a row of `kernels`. Those that are ops are the rows of op_summary.
  CASE
    WHEN NOT is_op THEN is_unnamed AND NOT is_in_collective
    WHEN op_task_type = 'COMMUNICATION' THEN ends_with(op_name, 'AivKernel')
    ELSE coalesce(op_task_type NOT IN ('WRITE_BACK', 'INVALID', 'HCCL_AI_CPU'), true)
  END AS is_kernel,
  -- The type that the vendor's reports show.
  CASE
    WHEN is_op AND op_task_type IS NOT NULL THEN op_task_type
    WHEN is_announced AND runtime_type <> 'FFTS_PLUS' THEN runtime_type
    ELSE device_type
  END AS task_type,
  {% for column in (
    'op_name', 'is_named', 'op_type', 'op_task_type', 'op_state', 'is_hf32', 'attributes',
    'input_shapes', 'input_data_types', 'input_formats',
    'output_shapes', 'output_data_types', 'output_formats',
  ) %}
  CASE WHEN is_op THEN {{ column }} END AS {{ column }},
  {% endfor %}
  -- The kind of core that ran it.
  CASE
    WHEN role IN ('helper', 'communication') AND (is_op OR is_unnamed)
      AND runtime_core_type <> 'AI_CPU' THEN 'COMMUNICATION'
    ELSE coalesce(op_task_type, runtime_core_type)
  END AS core_type,
  coalesce(regexp_matches(core_type, 'CORE$|^MIX'), false) AS is_on_cores,
  -- Blocks launched on the main kind of core.
  nullif(coalesce(device_block_count, placed.block_count), 0)::INTEGER AS block_count,
  -- Blocks launched on the other kind of core.
  nullif(coalesce(device_block_count, placed.block_count), 0)::BIGINT
    * coalesce(device_mix_ratio, mix_ratio) AS mix_block_count
FROM placed
LEFT JOIN {{ ref('sources.msprof.graphs.model_names') }} AS names USING (capture_id, model_id)
