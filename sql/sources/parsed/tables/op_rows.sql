-- The rows of `kernel_details.csv` or `op_summary.csv`. A collective's is on no stream. MindSpore
-- puts the name of the launch before that of the op.
-- Grain: one row per row.
-- Key: capture_id, row_index.
-- Needs: raw.parsed_ops.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
WITH
  ops AS (
    SELECT
      op.* EXCLUDE (bare_start, wait_us) REPLACE (
        file.first_index + op.row_index AS row_index,
        coalesce({{ parsed.small_id('device_id') }}, folder_device_id) AS device_id,
        coalesce(op.start_ns, older.start_ns) AS start_ns,
        regexp_replace(name, '{{ parsed.MINDSPORE_LAUNCH }}(.*?-op\d+|[^/]*)/', '') AS name
      )
    FROM {{ ref('raw.parsed_ops') }} AS op
    JOIN {{ ref('sources.parsed.files') }} AS file USING (capture_id, file_id)
    LEFT JOIN {{ ref('sources.parsed.tables.op_starts') }} AS older
      USING (capture_id, file_id, row_index)
    WHERE file.is_alone
  )

SELECT
  * REPLACE (
    {{ parsed.small_id('stream_id') }} AS stream_id,
    {{ parsed.id('task_id') }} AS task_id,
    {{ parsed.small_id('context_id') }} AS context_id,
    {{ parsed.id('model_id') }} AS model_id,
    {{ parsed.shapes('input_shapes') }} AS input_shapes,
    {{ parsed.shapes('output_shapes') }} AS output_shapes
  ),
  coalesce(task_type IN ('HCCL', 'COMMUNICATION'), starts_with(name, 'hcom_'), false)
    AND NOT regexp_matches(coalesce(name, ''), '(Aiv|Aicpu)Kernel$') AS is_collective,
  ({{ parsed.is_span('start_ns', 'duration_ns') }}) IS TRUE AS has_time
FROM ops
