-- The executions of ops. The vendor keeps the AI CPU's communicating kernels apart.
-- Grain: one row per execution of an op.
-- Key: none.
-- Storage: temporary.
SELECT
  capture_id,
  task_index,
  description_id,
  ends_with(op_name, 'AicpuKernel') OR stream.stream_id IS NOT NULL AS is_scheduling
FROM {{ ref('model.tasks') }} AS task
JOIN (FROM {{ ref('model.descriptions') }} WHERE is_op) AS op USING (capture_id, description_id)
LEFT JOIN (SELECT DISTINCT capture_id, stream_id FROM {{ ref('model.kernel_streams') }}) AS stream
  USING (capture_id, stream_id)
