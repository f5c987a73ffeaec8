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
  spans AS MATERIALIZED (
    SELECT
      capture_id, call_index, function_id, thread_id, start_ns, end_ns,
      starts_with(name, '<built-in') AS is_builtin
    FROM {{ frames }}
    WHERE end_ns >= start_ns
  ),

  edges AS (
    SELECT
      capture_id, thread_id, call_index, end_ns - start_ns AS length_ns,
      unnest([start_ns, end_ns]) AS at_ns, unnest([1, -1]) AS delta
    FROM spans
  ),

  -- At one instant the calls that have a length return, and then others begin, the longest first.
  levelled AS (
    SELECT
      capture_id, thread_id, call_index, delta,
      row_number() OVER in_order - 1 AS position,
      (sum(delta) OVER in_order)::INTEGER - 1 AS depth
    FROM edges
    WINDOW in_order AS (
      PARTITION BY capture_id, thread_id
      ORDER BY
        at_ns, delta > 0 OR length_ns = 0, length_ns * -delta,
        CASE WHEN length_ns = 0 THEN call_index ELSE call_index * delta END, -delta
      ROWS UNBOUNDED PRECEDING
    )
  ),

  placed AS MATERIALIZED (
    SELECT
      capture_id, thread_id, call_index,
      min(position) AS position, max(position) AS last_position,
      max(depth) FILTER (delta > 0) AS depth
    FROM levelled
    GROUP BY ALL
  ),

  nested AS (
    SELECT child.*, parent.call_index AS parent_index, parent.position AS parent_position
    FROM placed AS child
    ASOF LEFT JOIN (SELECT *, depth + 1 AS child_depth FROM placed) AS parent
      ON child.capture_id = parent.capture_id
      AND child.thread_id = parent.thread_id
      AND child.depth = parent.child_depth
      AND child.position > parent.position
  )

SELECT spans.*, position, last_position, depth, parent_index, parent_position
FROM spans
JOIN nested USING (capture_id, call_index)
{%- endmacro %}
