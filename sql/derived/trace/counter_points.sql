-- The counters. The values of an instant that share a counter are one point. Of the components that
-- share a value's name too, the highest shows.
-- Grain: one row per point.
-- Key: none.
{% import 'macros/trace.sql' as trace %}
{% set MEMBER = "concat(%s, ':', CASE WHEN is_whole THEN shown_value::BIGINT::VARCHAR
      ELSE shown_value::VARCHAR END)" % trace.string('value_name') %}
WITH
  shown AS MATERIALIZED (
    FROM {{ ref('derived.trace.counter_values') }}
  ),

  highest AS (
    SELECT capture_id, pid, name, start_ns, value_name, is_whole, max(shown_value) AS shown_value
    FROM shown
    WHERE NOT is_amount
    GROUP BY ALL
  ),

  points AS (
    SELECT
      capture_id, pid, name, start_ns,
      concat('{', string_agg({{ MEMBER }}, ',' ORDER BY value_name), '}') AS args
    FROM highest
    GROUP BY capture_id, pid, name, start_ns
  )

-- An allocator can change its amount several times in an instant, and the trace has each.
SELECT capture_id, pid, name, start_ns, concat('{', {{ MEMBER }}, '}') AS args
FROM shown
WHERE is_amount
UNION ALL
-- msprof-analyze takes a frequency to last until the next in the file. A list keeps that order.
SELECT
  capture_id, pid, name,
  unnest(list_sort(list({'start_ns': start_ns, 'args': args})), recursive := true)
FROM points
GROUP BY capture_id, pid, name
