-- What the runtime kept of the ops that it recorded into a graph, in the form of `node_facts`.
-- Grain: one row per task of such an op. Ids that several ops have are left out.
-- Key: capture_id, device_id, stream_id, task_id, batch_id.
-- Needs: raw.capture_op_info or raw.long_capture_op_info.
{% import 'sources/msprof/macros/facts.sql' as facts %}
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
WITH
  records AS (
    {% for table in facts.CAPTURED_OPS %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT *, {{ facts.tensor_list(table, 'list_offset') }} AS tensor_list
    FROM {{ ref('raw.' ~ table) }}
    {% endfor %}
  ),

  ops AS (
    SELECT
      capture_id, device_id, stream_id, task_id, tick, model_id, op_name_hash, op_type_hash,
      op_task_type, block_count, mix_ratio, op_flag, attribute_hash, file.is_static,
      list(tensor_list ORDER BY records.stream_offset) AS tensor_lists
    FROM records
    JOIN (
      SELECT capture_id, file_id, path LIKE '%/unaging.%' AS is_static FROM {{ ref('raw.files') }}
    ) AS file USING (capture_id, file_id)
    GROUP BY ALL
  ),

  batched AS (
    {{ ids.batched('ops', ref('sources.msprof.host.host_batches')) }}
  )

SELECT
  * EXCLUDE (tick, op_flag) REPLACE (nullif(attribute_hash, 0) AS attribute_hash),
  CASE op_flag WHEN 0 THEN false WHEN 1 THEN true END AS is_hf32
FROM batched
WINDOW same_task AS (PARTITION BY capture_id, device_id, stream_id, task_id, batch_id)
QUALIFY row_number() OVER (same_task ORDER BY tick DESC) = 1
  AND min(op_name_hash) OVER same_task = max(op_name_hash) OVER same_task
