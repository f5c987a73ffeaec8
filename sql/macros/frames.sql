{# Python's calls as PyTorch's profilers write them out. `frames` has `capture_id`, `call_index`,
   `thread_id`, `start_ns`, `end_ns`, `name`, and a `function_id` that goes with the name. #}

{% set MODULE = '^nn\\.Module: (.*)_(\\d+)$' %}

{# The rows of core.python_functions. #}
{% macro functions(frames) -%}
SELECT
  capture_id,
  function_id,
  regexp_replace(frame.name, '{{ MODULE }}', '\1') AS name,
  CASE WHEN regexp_matches(frame.name, '{{ MODULE }}') THEN function_id::VARCHAR END AS address
FROM (SELECT DISTINCT capture_id, function_id, name FROM {{ frames }}) AS frame
{%- endmacro %}

{# The rows of core.python_calls. Only their times show how the calls nest. #}
{% macro calls(frames) -%}
WITH
  spans AS NOT MATERIALIZED (
    SELECT
      capture_id, call_index, function_id, thread_id, start_ns, end_ns,
      starts_with(name, '<built-in') AS is_builtin
    FROM {{ frames }}
    WHERE end_ns >= start_ns
  ),

  -- At one instant the calls that have a length return, and then others begin, the longest first.
  edges AS (
    SELECT capture_id, thread_id, call_index, start_ns AS at_ns, end_ns - start_ns AS precedence
    FROM spans
    UNION ALL
    SELECT capture_id, thread_id, -1 - call_index, end_ns, {{ 2 ** 63 - 1 }} - (end_ns - start_ns)
    FROM spans
    WHERE end_ns > start_ns
  ),

  -- Every call returns, so one sweep serves all threads.
  levelled AS MATERIALIZED (
    SELECT
      capture_id,
      call_index,
      2 * row_number() OVER in_order AS position,
      (
        sum(CASE WHEN call_index < 0 THEN -1 ELSE sign(precedence) END) OVER in_order
          - sign(precedence)
      )::INTEGER AS depth
    FROM edges
    WINDOW in_order AS (
      PARTITION BY capture_id
      ORDER BY thread_id::INTEGER, at_ns, precedence DESC, call_index
      ROWS UNBOUNDED PRECEDING
    )
  ),

  nested AS (
    SELECT child.*, parent.call_index AS parent_index, parent.position AS parent_position
    FROM (FROM levelled WHERE call_index >= 0) AS child
    ASOF LEFT JOIN (
      SELECT *, depth + 1 AS child_depth FROM levelled WHERE call_index >= 0
    ) AS parent
      ON child.capture_id = parent.capture_id
      AND child.depth = parent.child_depth
      AND child.position > parent.position
  ),

  returns AS (
    SELECT capture_id, -1 - call_index AS call_index, position AS returned
    FROM levelled
    WHERE call_index < 0
  )

SELECT
  spans.*, position, depth, parent_index, parent_position,
  coalesce(returned, position + 1) AS last_position
FROM nested
JOIN spans USING (capture_id, call_index)
LEFT JOIN returns USING (capture_id, call_index)
{%- endmacro %}
