-- The kinds of task, with what their names and types mean.
-- Into: core.task_kinds.
{% import 'macros/collectives.sql' as collectives %}
{% import 'sources/parsed/macros/facts.sql' as facts %}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
WITH
  -- At level 0, older traces call every kernel AI_CORE. Only those have no calls.
  with_calls AS (
    SELECT DISTINCT capture_id, true AS has_calls
    FROM {{ ref('sources.parsed.merging.call_kinds') }}
  ),

  -- Older traces have the scheduler's types, for which the vector cores are AI_CORE too.
  with_scheduler_types AS (
    SELECT capture_id, true AS has_scheduler_types
    FROM {{ ref('sources.parsed.merging.task_kinds') }}
    GROUP BY ALL
    HAVING bool_or(ends_with(task_type, '_SQE') AND regexp_matches(name, '^(EVENT|PROFILING)_'))
      AND NOT bool_or(task_type = 'AI_VECTOR_CORE')
  ),

  -- Nor do their arrows lead to events, whose waits would count as an operator's device time.
  without_event_arrows AS (
    SELECT capture_id, true AS lacks_event_arrows
    FROM (
      SELECT capture_id, pid, tid, start_ns
      FROM {{ ref('raw.parsed_events') }}
      WHERE phase = 'f'
    ) AS arrow
    LEFT JOIN (
      SELECT capture_id, pid, tid, start_ns, name
      FROM {{ ref('raw.parsed_events') }}
      WHERE phase = 'X' AND starts_with(name, 'EVENT')
    ) AS task USING (capture_id, pid, tid, start_ns)
    GROUP BY ALL
    HAVING count(name) = 0
  ),

  typed AS (
    SELECT
      kind.*,
      CASE WHEN NOT is_op THEN coalesce(name, task_type) END AS plain_type,
      coalesce(regexp_matches(plain_type, '^(KERNEL|AI|MIX)'), false)
        AND has_subtasks IS NOT TRUE AS is_unnamed,
      {{ facts.is_communicating('kind') }} AS is_communicating,
      coalesce(
        op_task_type,
        known.core_type,
        CASE
          WHEN task_type = 'AI_CORE' AND has_calls IS NULL AND kernel_name IS NULL THEN NULL
          WHEN task_type = 'AI_CORE' AND has_scheduler_types THEN NULL
          WHEN task_type = 'AICPU_SQE' THEN 'AI_CPU'
          WHEN regexp_matches(task_type, '^(AI_|MIX_)') THEN task_type
        END
      ) AS known_core
    FROM {{ ref('sources.parsed.merging.task_kinds') }} AS kind
    LEFT JOIN with_calls USING (capture_id)
    LEFT JOIN with_scheduler_types USING (capture_id)
    LEFT JOIN {{ ref('data.kernel_task_types') }} AS known
      ON known.runtime_type = CASE WHEN is_op THEN task_type ELSE name END
  ),

  placed AS (
    SELECT
      *,
      CASE
        WHEN has_subtasks OR is_in_collective THEN 'helper'
        WHEN NOT (is_op OR is_unnamed) THEN CASE
          WHEN regexp_matches(plain_type, '^MEMCPY|DMA') THEN 'copy'
          ELSE 'wait'
        END
        WHEN name LIKE '%AicpuKernel' THEN 'helper'
        WHEN is_communicating OR {{ collectives.is_kernel_of_one('coalesce(kernel_name, name)') }}
          THEN 'communication'
        ELSE 'compute'
      END AS role
    FROM typed
  )

SELECT
  capture_id, task_kind_id, role, is_op, context_id, model_id, op_type, kernel_name, attributes,
  {{ facts.TENSORS | join(', ') }},
  copy_bytes, copy_direction, op_state,
  CASE
    WHEN NOT is_op THEN is_unnamed AND NOT is_in_collective
    WHEN coalesce(op_task_type, task_type) IN ('COMMUNICATION', 'HCCL')
      THEN ends_with(name, 'AivKernel')
    WHEN op_task_type IS NULL AND (is_in_collective OR is_communicating)
      THEN regexp_matches(name, '(Aiv|Aicpu)Kernel$')
    ELSE coalesce(op_task_type, task_type, '') NOT IN ('WRITE_BACK', 'INVALID', 'HCCL_AI_CPU')
  END AS is_kernel,
  CASE WHEN is_op THEN name END AS op_name,
  CASE WHEN is_op THEN known_core END AS op_task_type,
  CASE
    WHEN role IN ('helper', 'communication') AND (is_op OR is_unnamed)
      AND (known_core IS DISTINCT FROM 'AI_CPU') THEN 'COMMUNICATION'
    WHEN is_op OR is_unnamed THEN known_core
  END AS core_type,
  coalesce(regexp_matches(core_type, 'CORE$|^MIX'), false) AS is_on_cores,
  coalesce(op_task_type, plain_type, kind.task_type) AS task_type,
  plain_type AS runtime_type,
  kind.task_type AS device_type,
  kind.has_subtasks IS TRUE AS has_subtasks,
  (plain_type IS NOT DISTINCT FROM 'MODEL_EXECUTE') AS starts_replay,
  nullif({{ parsed.small_id('kind.block_count') }}, 0) AS block_count,
  CASE WHEN kind.block_count > 0 THEN kind.mix_block_count END AS mix_block_count,
  CASE hf32 WHEN 'YES' THEN true WHEN 'NO' THEN false END AS is_hf32,
  is_op OR is_launched AS is_announced,
  (
    is_op OR plain_type = 'MEMCPY_ASYNC' OR plain_type LIKE 'EVENT%' AND lacks_event_arrows IS NULL
  ) IS TRUE AS has_arrow,
  NOT is_op AND NOT regexp_matches(coalesce(plain_type, ''), '^(KERNEL|PROFILING_(EN|DIS)ABLE)')
    AS extends_overlap
FROM placed AS kind
LEFT JOIN without_event_arrows USING (capture_id)
