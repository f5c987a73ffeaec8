-- The framework's records that were decoded but could not be used, or only in part.
-- Grain: one row per kind of trouble in a file.
-- Key: capture_id, code, path.
{% import 'macros/issues.sql' as issues %}
{% import 'sources/torch_npu/macros/torch.sql' as torch %}
WITH
  stamps AS (
    SELECT capture_id, file_id, thread_id, start_tick, end_tick FROM {{ ref('raw.torch_ranges') }}
    UNION ALL
    SELECT capture_id, file_id, 0, start_tick, end_tick FROM {{ ref('raw.gc_records') }}
    {% for table in ('torch_marks', 'torch_memory', 'tracer_events', 'tracer_named_events') %}
    UNION ALL
    SELECT capture_id, file_id, thread_id, tick, tick FROM {{ ref('raw.' ~ table) }}
    {% endfor %}
  ),

  garbled AS (
    SELECT capture_id, file_id, count(*) AS record_count
    FROM stamps AS record
    JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
    WHERE NOT {{ torch.is_sound('record', 'profile', 'record.start_tick', 'record.end_tick') }}
    GROUP BY ALL
  ),

  counts AS (
    SELECT capture_id, 'garbled_records' AS code, path, record_count
    FROM garbled
    JOIN {{ ref('raw.files') }} AS file USING (capture_id, file_id)
    UNION ALL
    SELECT capture_id, code, 'FRAMEWORK/torch.op_mark', record_count
    FROM {{ ref('sources.torch_npu.quality.queue_losses') }}
    UNION ALL
    SELECT capture_id, 'kernels_without_marks', 'FRAMEWORK/torch.op_mark', count(*)
    FROM {{ ref('sources.torch_npu.quality.unmarked_kernels') }}
    GROUP BY ALL
    UNION ALL
    SELECT capture_id, 'kernels_after_ranges', 'FRAMEWORK/torch.op_range', count(*)
    FROM {{ ref('derived.framework.task_times') }} AS launch
    JOIN {{ ref('sources.torch_npu.quality.last_ranges') }} AS last_range USING (capture_id)
    JOIN {{ ref('core.tasks') }} AS task USING (capture_id, task_index)
    WHERE is_kernel AND task.thread_id <> launch.thread_id AND requested_ns > last_ns
    GROUP BY ALL
    UNION ALL
    SELECT capture_id, 'python_names_missing', 'FRAMEWORK/torch.python_tracer_hash', count(*)
    FROM (SELECT DISTINCT capture_id, function_id FROM {{ ref('core.python_calls') }}) AS called
    ANTI JOIN {{ ref('core.python_functions') }} AS names USING (capture_id, function_id)
    GROUP BY ALL
    UNION ALL
    SELECT capture_id, 'clock_missing', 'FRAMEWORK', count(*)
    FROM stamps
    SEMI JOIN (FROM {{ ref('sources.torch_npu.metadata.profiles') }} WHERE NOT has_clock) AS profile
      USING (capture_id)
    GROUP BY ALL
    UNION ALL
    SELECT capture_id, 'no_kernel_linked', 'FRAMEWORK', sum(launched_count)::BIGINT
    FROM {{ ref('derived.framework.coverage') }} AS coverage
    SEMI JOIN (SELECT DISTINCT capture_id FROM {{ ref('raw.torch_ranges') }}) USING (capture_id)
    GROUP BY ALL
    HAVING sum(found_count) = 0
  )

{{ issues.worded('counts') }}
