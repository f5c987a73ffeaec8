-- The rows of `kernel_details.csv` or `op_summary.csv`. A collective's is on no stream.
-- Grain: one row per row.
-- Key: capture_id, row_index.
-- Needs: raw.parsed_ops.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT
  * EXCLUDE (file_id, folder_device_id) REPLACE (
    coalesce({{ parsed.small_id('device_id') }}, folder_device_id) AS device_id,
    {{ parsed.small_id('stream_id') }} AS stream_id,
    {{ parsed.id('task_id') }} AS task_id,
    {{ parsed.small_id('context_id') }} AS context_id,
    {{ parsed.id('model_id') }} AS model_id,
    {{ parsed.shapes('input_shapes') }} AS input_shapes,
    {{ parsed.shapes('output_shapes') }} AS output_shapes
  ),
  coalesce(task_type IN ('HCCL', 'COMMUNICATION'), starts_with(name, 'hcom_'), false)
    AND NOT regexp_matches(coalesce(name, ''), '(Aiv|Aicpu)Kernel$') AS is_collective
FROM {{ parsed.rows('parsed_ops') }} AS op
WHERE {{ parsed.is_span('start_ns', 'duration_ns') }}
