-- The spans of the CCU process.
-- Grain: one row per instruction.
-- Key: capture_id, row_index.
-- Needs: sources.parsed.trace.task_parts.
SELECT
  capture_id, row_index, device_id, folder_device_id, name, start_ns, duration_ns, stream_id,
  task_id, instruction_id, remote_rank AS last_rank, die_id, size_bytes, operation AS reduce_op,
  data_type AS input_type, output_type, mask, peak_channel_id, peak_delay_cycles
FROM {{ ref('sources.parsed.trace.task_parts') }}
WHERE instruction_id IS NOT NULL
