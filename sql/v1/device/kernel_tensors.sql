-- The inputs and outputs of kernels. They are recorded from profiling level 1.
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
  -- The kernel's execution; joins `kernels`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  -- The op's name.
  tensor.op_name AS name,
  -- `input` or `output`.
  tensor.role,
  -- The tensor's place among the op's inputs or outputs, from 0.
  tensor.position,
  -- Its dimensions, with commas between. A scalar is empty, and an unknown length is -1.
  tensor.shape,
  -- How many dimensions it has.
  tensor.dimension_count,
  -- The product of its dimensions; NULL if one is unknown.
  tensor.element_count,
  -- The element type, such as `FLOAT16`.
  tensor.data_type,
  -- The memory layout, such as `ND` or `FRACTAL_NZ`.
  tensor.format
FROM {{ ref('core.tasks') }} AS task
JOIN tensors AS tensor USING (capture_id, task_kind_id)
