-- What each kind of submission is: an op or not, and under which name and type.
-- Grain: one row per kind of submission.
-- Key: capture_id, submission_kind_id.
-- Storage: temporary.
{% import 'macros/lookup.sql' as lookup %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/losses.sql' as losses %}
{# Joins, since the dictionary's subqueries would take longer to plan than all the rest. #}
{% set TYPE_NAMES = {
  'runtime_type': (codes.RUNTIME_LEVEL, 'task_type'),
  'acl_name': (codes.ACL_LEVEL, 'acl_type'),
  'model_call': (codes.MODEL_LEVEL, 'model_type'),
  'node_call': (codes.NODE_LEVEL, 'node_type'),
  'communication_call': (codes.COMMUNICATION_LEVEL, 'communication_type'),
} %}
{% set TEXTS = {
  'node_name': 'node_item_id', 'kernel_name': 'kernel_name_hash',
  'recorded_op_type': 'op_type_hash', 'attributes': 'attribute_hash',
} %}
WITH
  type_names AS (
    FROM {{ ref('sources.msprof.metadata.type_names') }}
  ),

  strings AS (
    FROM {{ ref('sources.msprof.metadata.strings') }}
  ),

  spelled AS (
    SELECT
      kind.*,
      (host.profiling_level IS DISTINCT FROM 0) AS has_details,
      NOT host.has_wide_ids AS has_subtasks,
      {{ losses.has_any('kind', ['node_basic_info']) }} AS may_lack_details,
      {{ losses.has_any('kind', ['context_id_info']) }} AS may_lack_contexts,
      {% for name, (_, type) in TYPE_NAMES.items() %}
      coalesce({{ name }}_entry.name, kind.{{ type }}::VARCHAR) AS {{ name }},
      {% endfor %}
      {% for name, hash in TEXTS.items() %}
      coalesce({{ name }}_entry.text, nullif(kind.{{ hash }}, 0)::VARCHAR) AS {{ name }},
      {% endfor %}
      {{ lookup.enum_name('op_task_type', 'kind.op_task_type') }} AS recorded_task_type
    FROM {{ ref('sources.msprof.host.submission_kinds') }} AS kind
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
    {% for name, (level, type) in TYPE_NAMES.items() %}
    LEFT JOIN type_names AS {{ name }}_entry
      ON kind.capture_id = {{ name }}_entry.capture_id
      AND kind.{{ type }} = {{ name }}_entry.type
      AND {{ name }}_entry.level = {{ level }}
    {% endfor %}
    {% for name, hash in TEXTS.items() %}
    LEFT JOIN strings AS {{ name }}_entry
      ON kind.capture_id = {{ name }}_entry.capture_id AND kind.{{ hash }} = {{ name }}_entry.hash
    {% endfor %}
  ),

  classified AS (
    SELECT
      spelled.*,
      core.core_type AS runtime_core_type,
      communication_type IS NOT NULL AS is_communication,
      coalesce(
        node_call <> 'step_info'
          AND NOT starts_with(coalesce(node_name, ''), 'Lccl')
          AND is_launch
          AND NOT (runtime_type = 'FFTS_PLUS' AND is_communication),
        false
      ) AS is_from_node,
      NOT is_from_node AND NOT is_communication AND core.core_type IS NOT NULL AS is_bare_kernel,
      (is_from_node OR is_bare_kernel AND is_captured_op) AND has_details AS is_described,
      has_subtasks AND (runtime_type = 'FFTS_PLUS' OR coalesce(core.core_type <> 'AI_CPU', false))
        AS can_have_contexts,
      CASE
        WHEN is_bare_kernel AND is_captured_op THEN op_name_hash
        WHEN has_lost_call THEN NULL
        WHEN is_bare_kernel THEN nullif(kernel_name_hash, 0)
        -- A node typed FFTS_PLUS only marks a graph.
        WHEN NOT is_from_node OR recorded_task_type = 'FFTS_PLUS' THEN NULL
        WHEN has_details AND is_communication THEN communication_item_id
        WHEN has_details AND NOT may_lack_details THEN op_name_hash
        ELSE coalesce(op_name_hash, context_name_hash, communication_item_id, node_item_id)
      END AS name_hash
    FROM spelled
    LEFT JOIN {{ ref('data.kernel_task_types') }} AS core USING (runtime_type)
  ),

  tensor_texts AS (
    SELECT
      capture_id,
      submission_kind_id,
      {% for role in ('input', 'output') %}
      {% for field in ('shape', 'data_type', 'format') %}
      -- The {{ field | replace('_', ' ') }} of each {{ role }}, with semicolons between.
      string_agg({{ field }}, ';' ORDER BY position)
        FILTER (role = '{{ role }}') AS {{ role }}_{{ field }}s,
      {% endfor %}
      {% endfor %}
    FROM {{ ref('sources.msprof.host.tensors') }}
    GROUP BY ALL
  )

SELECT
  kind.capture_id,
  kind.submission_kind_id,
  -- The runtime's name for the type of task.
  kind.runtime_type,
  -- The name of the kernel's binary.
  kind.kernel_name,
  kind.model_id,
  -- Whether the task was submitted once, to run in every execution of a model.
  (kind.model_call IS NOT DISTINCT FROM 'ModelLoad') OR kind.is_captured AS is_model_load,
  -- The bytes of a copy, and its direction.
  kind.copy_bytes,
  {{ lookup.enum_name('copy_direction', 'kind.copy_direction') }} AS copy_direction,
  -- Whether the task is part of a communication op.
  kind.is_communication,
  -- Whether it is one of the tasks that give a communication op its span.
  (kind.communication_call IS NOT DISTINCT FROM 'master') AS is_master,
  -- Whether the task orders two streams on behalf of an ACL call.
  coalesce(kind.acl_name IN ('aclrtRecordEvent', 'aclrtStreamWaitEvent'), false) AS is_event,
  -- The name of the node around the submission.
  kind.node_name,
  -- The op type that the node recorded.
  kind.recorded_op_type AS node_op_type,
  -- The sub-tasks that the op runs as, or just the task itself.
  CASE
    WHEN kind.is_from_node AND kind.can_have_contexts AND kind.context_ids IS NOT NULL
      THEN kind.context_ids
    WHEN kind.has_subtasks AND (kind.is_bare_kernel OR kind.may_lack_contexts) AND (
      kind.runtime_type LIKE 'KERNEL_MIX%' OR kind.recorded_task_type LIKE 'MIX%'
    ) THEN [0]
    ELSE [{{ codes.NONE }}]
  END AS op_context_ids,
  -- Whether the host reported a node, without which it knows nothing of a task around sub-tasks.
  kind.is_from_node,
  -- The op's name; NULL if the task is no op.
  CASE
    WHEN kind.name_hash IS NOT NULL THEN coalesce(name.text, kind.name_hash::VARCHAR)
  END AS op_name,
  -- Whether the dictionary had the op's name.
  name.text IS NOT NULL AS is_named,
  -- The op's type.
  CASE
    WHEN kind.is_described THEN kind.recorded_op_type
    WHEN kind.has_details THEN kind.kernel_name
  END AS op_type,
  -- The kind of core that runs the op, as the vendor's reports give it.
  CASE
    WHEN NOT kind.has_details THEN NULL
    WHEN kind.is_bare_kernel AND NOT kind.is_captured_op THEN kind.runtime_core_type
    WHEN kind.is_communication AND kind.runtime_type = 'KERNEL_AICPU' THEN 'HCCL_AI_CPU'
    WHEN kind.is_communication THEN 'COMMUNICATION'
    WHEN kind.recorded_task_type = 'COMMUNICATION' AND kind.runtime_type = 'KERNEL_AICPU'
      THEN 'AI_CPU'
    ELSE kind.recorded_task_type
  END AS op_task_type,
  -- The kind of core that the runtime's task type implies.
  kind.runtime_core_type,
  -- `static` or `dynamic`.
  CASE
    WHEN kind.is_described AND kind.is_static THEN 'static'
    WHEN kind.is_described AND NOT kind.is_static THEN 'dynamic'
  END AS op_state,
  -- Blocks launched on the main kind of core.
  coalesce(
    kind.track_block_count, CASE WHEN kind.is_described THEN kind.block_count END
  )::INTEGER AS block_count,
  -- Blocks on the other kind of core for each of those.
  coalesce(
    kind.track_mix_ratio, CASE WHEN kind.is_described THEN kind.mix_ratio END
  )::INTEGER AS mix_ratio,
  CASE WHEN kind.is_described THEN kind.is_hf32 END AS is_hf32,
  -- The op's attributes, as the framework spelled them.
  kind.attributes,
  tensor.* EXCLUDE (capture_id, submission_kind_id)
FROM classified AS kind
LEFT JOIN strings AS name ON kind.capture_id = name.capture_id AND kind.name_hash = name.hash
LEFT JOIN tensor_texts AS tensor
  ON kind.capture_id = tensor.capture_id
  AND CASE WHEN kind.is_described THEN kind.submission_kind_id END = tensor.submission_kind_id
