-- The input and output tensors of kernels. They are recorded at profiling level 1 and higher.
-- Grain: one row per tensor of a kernel's execution.
-- Key: task_key, role, position.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  tensors AS (
    SELECT
      tensor.*,
      op.op_name,
      CASE WHEN shape = '' THEN [] ELSE string_split(shape, ',')::BIGINT[] END AS dims,
      len(dims)::INTEGER AS dimension_count,
      CASE
        WHEN shape = '' THEN 1
        WHEN list_min(dims) >= 0 THEN TRY_CAST(list_product(dims) AS BIGINT)
      END AS element_count
    FROM {{ ref('core.tensors') }} AS tensor
    JOIN {{ ref('core.task_kinds') }} AS op USING (capture_id, task_kind_id)
    WHERE op.is_kernel
  )

SELECT
  {{ columns.capture_id('task') }},
  -- The execution of the kernel; joins `kernels`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  -- The operator name.
  tensor.op_name AS name,
  -- Whether the tensor is an `input` or an `output`.
  tensor.role,
  -- The position of the tensor among the inputs or the outputs of the operator, starting at 0.
  tensor.position,
  -- The dimensions of the tensor, separated by commas. The shape of a scalar is empty, and an
  -- unknown dimension is -1.
  tensor.shape,
  -- The number of dimensions of the tensor.
  tensor.dimension_count,
  -- The number of elements in the tensor. NULL if a dimension is unknown.
  tensor.element_count,
  -- The data type of the elements, such as `FLOAT16`.
  tensor.data_type,
  -- The format (memory layout) of the tensor, such as `ND` or `FRACTAL_NZ`.
  tensor.format
FROM {{ ref('core.tasks') }} AS task
JOIN tensors AS tensor USING (capture_id, task_kind_id)
