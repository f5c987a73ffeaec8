-- What the records inside each node say about its op. Of several of one kind, the last counts.
-- Grain: one row per node that has any such record.
-- Key: capture_id, call_index.
-- Storage: temporary.
-- Needs: raw.node_basic_info or raw.context_id_info.
{% import 'sources/msprof/macros/calls.sql' as calls %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
{% set nodes = ref('sources.msprof.host.node_stretches') %}
WITH
  basic_records AS (
    SELECT
      capture_id, thread_id, tick, record.stream_offset, op_name_hash, op_type_hash, op_task_type,
      block_count, mix_ratio, op_flag, file.is_static
    FROM {{ ref('raw.node_basic_info') }} AS record
    JOIN (
      SELECT capture_id, file_id, path LIKE '%/unaging.%' AS is_static FROM {{ ref('raw.files') }}
    ) AS file USING (capture_id, file_id)
  ),

  -- An op with more than five tensors continues in further records.
  tensor_records AS (
    SELECT
      capture_id,
      thread_id,
      tick,
      min(stream_offset) AS stream_offset,
      list({{ facts.tensor_list('tensor_info', 'list_offset') }} ORDER BY stream_offset)
        AS tensor_lists
    FROM {{ ref('raw.tensor_info') }} AS record
    ANTI JOIN {{ ref('sources.msprof.host.torn_lists') }} AS torn
      USING (capture_id, thread_id, tick, op_name_hash)
    GROUP BY capture_id, thread_id, tick, op_name_hash
  ),

  context_records AS (
    SELECT
      capture_id, thread_id, tick, stream_offset, op_name_hash,
      list(item.context_id::BIGINT ORDER BY item.slot) AS context_ids
    FROM (FROM {{ ref('raw.context_id_info') }} WHERE level = {{ codes.NODE_LEVEL }}) AS record
    JOIN {{ ref('raw.context_id_info_item') }} AS item USING (capture_id, stream_offset)
    GROUP BY ALL
  ),

  basics AS (
    {{ calls.last_enclosed('basic_records', nodes) }}
  ),

  tensors AS (
    {{ calls.last_enclosed('tensor_records', nodes) }}
  ),

  attributes AS (
    {{ calls.last_enclosed(ref('raw.node_attr_info'), nodes) }}
  ),

  contexts AS (
    {{ calls.last_enclosed('context_records', nodes) }}
  )

SELECT
  capture_id,
  call_index,
  basics.op_name_hash,
  basics.op_type_hash,
  basics.op_task_type,
  basics.block_count,
  basics.mix_ratio,
  -- Whether the op may use HF32; NULL if the flag is garbage.
  CASE basics.op_flag WHEN 0 THEN false WHEN 1 THEN true END AS is_hf32,
  -- Whether the op was reported as part of something that outlives the recording.
  basics.is_static,
  -- Where the op's tensors are stored, five at a time.
  tensors.tensor_lists,
  attributes.attribute_hash,
  -- Hash of the op's name in its context record.
  contexts.op_name_hash AS context_name_hash,
  -- The sub-tasks that the op runs as.
  contexts.context_ids
FROM basics
FULL JOIN contexts USING (capture_id, call_index)
LEFT JOIN tensors USING (capture_id, call_index)
LEFT JOIN attributes USING (capture_id, call_index)
