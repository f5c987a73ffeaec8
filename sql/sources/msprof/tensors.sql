-- The tensors of the kinds of task whose shapes were recorded.
-- Into: core.tensors.
-- Needs: sources.msprof.host.tensors.
SELECT capture_id, task_kind_id, tensor.role, position, shape, data_type, format
FROM {{ ref('sources.msprof.host.tensors') }} AS tensor
JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS kind USING (capture_id, submission_kind_id)
WHERE coalesce(input_shapes, output_shapes) IS NOT NULL
