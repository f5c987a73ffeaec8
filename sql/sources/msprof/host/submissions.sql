-- Each task that the host submitted, with the calls around it. No id links host records to each
-- other: only containment in time on one thread does.
-- Grain: one row per submitted task.
-- Key: capture_id, track_index.
-- Storage: temporary.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/calls.sql' as calls %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% macro scopes(level) -%}
(FROM {{ ref('sources.msprof.host.launch_scopes') }} WHERE level = {{ level }})
{%- endmacro %}
WITH
  tasks AS NOT MATERIALIZED (
    SELECT capture_id, track_index, thread_id, tick, device_id, stream_id, is_launch
    FROM {{ ref('sources.msprof.host.tracks') }}
    WHERE NOT is_flip
  ),

  batches AS (
    SELECT capture_id, track_index, batch_id
    FROM ({{ ids.batched('tasks', ref('sources.msprof.host.host_batches')) }})
    WHERE batch_id > 0
  ),

  nodes AS (
    {{ calls.around('tasks', ref('sources.msprof.host.node_stretches')) }}
  ),

  communications AS (
    {{ calls.around('tasks', scopes(codes.COMMUNICATION_LEVEL)) }}
  ),

  models AS (
    {{ calls.around('tasks', scopes(codes.MODEL_LEVEL)) }}
  ),

  -- A kernel or a communication task belongs to its node, whatever ACL call is around it.
  other_tasks AS (
    SELECT tasks.*
    FROM tasks
    LEFT JOIN nodes AS node USING (capture_id, track_index)
    LEFT JOIN communications AS communication USING (capture_id, track_index)
    WHERE node.call_index IS NULL OR NOT tasks.is_launch AND communication.call_index IS NULL
  ),

  acls AS (
    {{ calls.around('other_tasks', scopes(codes.ACL_LEVEL)) }}
  )

SELECT
  track.* EXCLUDE (flip_number, is_flip, is_copy),
  -- How often the stream's task ids had begun again.
  coalesce(batch.batch_id, 0) AS batch_id,
  -- The type of the launching call, if that is an ACL call.
  CASE
    WHEN acl.begin_tick > coalesce(node.begin_tick, model.begin_tick, 0) THEN acl.type
  END AS acl_type,
  -- The call that launched the task: the innermost of its ACL call, its node and its model call.
  CASE
    WHEN acl_type IS NOT NULL THEN acl.call_index
    ELSE coalesce(node.call_index, model.call_index)
  END AS call_index,
  -- The communication call around the submission.
  communication.call_index AS communication_index,
  -- The type of the node around the submission.
  node.type AS node_type,
  -- Hash of that node's name.
  node.item_id AS node_item_id,
  -- The type of the communication call.
  communication.type AS communication_type,
  -- Hash of the communication call's name.
  communication.item_id AS communication_item_id,
  -- The type of the model call around the submission.
  model.type AS model_type,
  -- The model that the task belongs to.
  coalesce(TRY_CAST(model.item_id AS BIGINT), stream.model_id, op.model_id) AS model_id,
  -- Whether it was recorded into a graph, to run in each of its replays.
  stream.stream_id IS NOT NULL OR op.task_id IS NOT NULL AS is_captured,
  -- Whether its op is known only from the runtime's record of that graph.
  facts.op_name_hash IS NULL AND op.task_id IS NOT NULL AS is_captured_op,
  {% for fact in (
    'op_name_hash', 'op_type_hash', 'op_task_type', 'block_count', 'mix_ratio', 'is_hf32',
    'is_static', 'tensor_lists', 'attribute_hash',
  ) %}
  CASE WHEN is_captured_op THEN op.{{ fact }} ELSE facts.{{ fact }} END AS {{ fact }},
  {% endfor %}
  -- Whether the call that would say what it is may be lost.
  coalesce(
    is_blinded AND (
      node.call_index IS NULL
      OR node.item_id <> facts.op_name_hash
      OR communication.call_index IS NULL AND facts.op_task_type = {{ codes.COMMUNICATION_OP }}
    ),
    false
  ) AS has_lost_call,
  facts.context_name_hash,
  facts.context_ids,
  copy.copy_bytes,
  copy.copy_direction
FROM (FROM {{ ref('sources.msprof.host.tracks') }} WHERE NOT is_flip) AS track
LEFT JOIN batches AS batch USING (capture_id, track_index)
LEFT JOIN nodes AS node USING (capture_id, track_index)
LEFT JOIN communications AS communication USING (capture_id, track_index)
LEFT JOIN models AS model USING (capture_id, track_index)
LEFT JOIN {{ ref('sources.msprof.host.blinded_tasks') }} AS blinded USING (capture_id, track_index)
LEFT JOIN acls AS acl USING (capture_id, track_index)
LEFT JOIN {{ ref('sources.msprof.host.copy_sizes') }} AS copy USING (capture_id, track_index)
LEFT JOIN {{ ref('sources.msprof.host.node_facts') }} AS facts
  ON track.capture_id = facts.capture_id AND node.call_index = facts.call_index
LEFT JOIN {{ ref('sources.msprof.graphs.captured_streams') }} AS stream
  ON {{ rows.same('track', 'stream', ids.STREAM) }}
  AND coalesce(batch.batch_id, 0) = stream.batch_id
LEFT JOIN {{ ref('sources.msprof.graphs.captured_ops') }} AS op
  ON {{ rows.same('track', 'op', ids.STREAM + ['task_id']) }}
  AND coalesce(batch.batch_id, 0) = op.batch_id
