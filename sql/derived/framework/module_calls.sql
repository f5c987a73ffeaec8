-- The calls of modules. A module is known by its class, and by when it was first called.
-- Grain: one row per call of a module.
-- Key: capture_id, call_index.
-- Storage: stored.
-- Needs: core.python_calls.
{% set MOST_DEPTH = 32 %}
WITH RECURSIVE
  calls AS MATERIALIZED (
    SELECT python_call.*, names.name AS class_name, names.address
    FROM {{ ref('core.python_calls') }} AS python_call
    JOIN {{ ref('core.python_functions') }} AS names USING (capture_id, function_id)
    WHERE names.address IS NOT NULL AND NOT python_call.is_builtin
  ),

  first_calls AS (
    SELECT
      capture_id, class_name, address, thread_id,
      row_number() OVER (PARTITION BY capture_id, class_name, thread_id ORDER BY min(position)) - 1
        AS thread_number,
      min(min((start_ns, call_index))) OVER (PARTITION BY capture_id, class_name, address) AS first
    FROM calls
    GROUP BY capture_id, class_name, address, thread_id
  ),

  modules AS (
    SELECT
      *,
      dense_rank() OVER (PARTITION BY capture_id, class_name ORDER BY first) - 1 AS number,
      class_name || '_' || number AS name
    FROM first_calls
  ),

  edges AS (
    SELECT capture_id, thread_id, call_index, position, 1 AS delta FROM calls
    UNION ALL
    SELECT capture_id, thread_id, call_index, last_position, -1
    FROM calls
    WHERE last_position IS NOT NULL
  ),

  levels AS MATERIALIZED (
    SELECT
      *,
      sum(delta) OVER (
        PARTITION BY capture_id, thread_id ORDER BY position ROWS UNBOUNDED PRECEDING
      )::INTEGER AS level
    FROM edges
    QUALIFY delta = 1
  ),

  nested AS MATERIALIZED (
    SELECT child.capture_id, child.call_index, child.level, parent.call_index AS outer_index
    FROM levels AS child
    ASOF LEFT JOIN (SELECT *, level + 1 AS child_level FROM levels) AS parent
      ON child.capture_id = parent.capture_id
      AND child.thread_id = parent.thread_id
      AND child.level = parent.child_level
      AND child.position > parent.position
  ),

  named AS MATERIALIZED (
    SELECT
      capture_id, call_index, thread_id, start_ns, end_ns, class_name, name, thread_number, level,
      outer_index
    FROM calls
    JOIN nested USING (capture_id, call_index)
    JOIN modules USING (capture_id, class_name, address, thread_id)
  ),

  paths AS (
    SELECT capture_id, call_index, name AS path FROM named WHERE level = 1
    UNION ALL
    SELECT named.capture_id, named.call_index, paths.path || '/' || named.name
    FROM named
    JOIN paths ON named.capture_id = paths.capture_id AND named.outer_index = paths.call_index
    WHERE named.level <= {{ MOST_DEPTH }}
  )

SELECT
  capture_id,
  call_index,
  thread_id,
  start_ns,
  end_ns,
  class_name,
  -- Its class and its number among the capture's modules of that class.
  name,
  -- Its number among those that its thread has called, which the vendor's trace shows.
  thread_number,
  -- The names of the modules that it was called in, and its own.
  coalesce(path, '.../' || name) AS path
FROM named
LEFT JOIN paths USING (capture_id, call_index)
