-- The size and direction of copies.
-- Grain: one row per execution of a copy.
-- Key: none.
-- Storage: temporary.
{% import 'macros/sqlite.sql' as sqlite %}
WITH
  copies AS (
    SELECT
      capture_id, description_id, copy_bytes,
      {{ sqlite.code_of('copy_direction', 'copy_direction', sqlite.INVALID) }} AS operation
    FROM {{ ref('model.descriptions') }}
    WHERE copy_bytes IS NOT NULL
  )

SELECT
  task_index AS globalTaskId,
  {{ sqlite.signed('copy_bytes') }} AS size,
  operation AS memcpyOperation
FROM {{ ref('model.tasks') }} AS task
JOIN copies USING (capture_id, description_id)
ORDER BY task_index
