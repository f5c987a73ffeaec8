-- When the tasks of each communicating kernel ran: from the first to the last that it reported for
-- the main stream, or else while the kernel did.
-- Grain: one row per execution of such a kernel, and group that it may work for.
-- Key: capture_id, kernel_index, group_hash.
{% import 'sources/msprof/macros/aicpu.sql' as aicpu %}
{% set FIRST, LAST = 0, 1 %}
WITH
  kernels AS (
    SELECT * EXCLUDE (task_index), task_index AS kernel_index
    FROM {{ ref('sources.msprof.aicpu.communicating_kernels') }}
  ),

  op_records AS (
    SELECT
      capture_id,
      kernel_index,
      min(stream_offset) AS op_record_offset,
      arg_min(group_hash, stream_offset) AS recorded_group_hash
    FROM ({{ aicpu.with_running_kernel(ref('raw.aicpu_op_info'), 'kernels') }})
    GROUP BY ALL
  ),

  boundaries_by_kernel AS (
    SELECT
      capture_id, device_id, stream_offset, tick,
      kernel_stream_word AS stream_word, kernel_task_word AS task_word
    FROM {{ ref('raw.aicpu_boundary') }}
  ),

  reporters AS (
    SELECT capture_id, stream_offset AS record_index, kernel_index
    FROM ({{ aicpu.with_running_kernel('boundaries_by_kernel', 'kernels') }})
  ),

  boundaries AS (
    SELECT *, stream_offset AS record_index FROM ({{ aicpu.located(ref('raw.aicpu_boundary')) }})
  ),

  bounds AS (
    SELECT
      capture_id,
      kernel_index,
      min(stream_id) AS main_stream_id,
      arg_min(task_index, start_ns) FILTER (boundary = {{ FIRST }}) AS first_task_index,
      min(start_ns) FILTER (boundary = {{ FIRST }}) AS first_ns,
      max(end_ns) FILTER (boundary = {{ LAST }}) AS last_ns
    FROM (
      {{ aicpu.with_nearest_execution('boundaries', ref('sources.msprof.aicpu.group_tasks')) }}
    ) AS task
    JOIN reporters USING (capture_id, record_index)
    GROUP BY ALL
  )

SELECT DISTINCT
  capture_id, device_id, kernel_index, call_index, run_number, submission_kind_id, is_replay,
  submitted_ns,
  -- The kernel's record in aicpu_op_info.
  op_record_offset,
  -- The group that the kernel reported, or else one that its stream serves.
  coalesce(recorded_group_hash, stream.group_hash) AS group_hash,
  -- The stream of its first and last tasks.
  main_stream_id,
  -- The task that waits for the op's turn.
  first_task_index,
  -- None of its tasks ends before this.
  coalesce(first_ns, kernel.start_ns) AS start_ns,
  -- None of its tasks ends after this.
  coalesce(last_ns, kernel.end_ns) AS end_ns
FROM kernels AS kernel
LEFT JOIN op_records USING (capture_id, kernel_index)
LEFT JOIN bounds USING (capture_id, kernel_index)
LEFT JOIN {{ ref('sources.msprof.aicpu.kernel_streams') }} AS stream USING (capture_id, stream_id)
