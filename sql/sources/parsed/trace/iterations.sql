-- The models' iterations, on a lane for each model, with their phases and all-reduces.
-- Grain: one row per iteration.
-- Key: none.
-- Storage: temporary.
-- Needs: raw.parsed_events.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/trace.sql' as trace %}
WITH
  parts AS (
    SELECT
      capture_id, device_id, iteration_id, name, start_ns, duration_ns, row_index,
      {{ parsed.id('lane.model_id') }} AS model_id,
      regexp_full_match(name, 'Iteration \d+') AS is_whole,
      starts_with(name, 'FP_BP') AS is_pass
    FROM {{ trace.events("phase = 'X' AND iteration_id IS NOT NULL") }} AS event
    LEFT JOIN {{ ref('sources.parsed.trace.lanes') }} AS lane USING (capture_id, pid, tid)
  )

SELECT
  capture_id,
  device_id,
  model_id,
  iteration_id,
  model_id IS NULL AS is_marked,
  min(start_ns) FILTER (is_whole) AS start_ns,
  max(start_ns + duration_ns) FILTER (is_whole) AS end_ns,
  min(start_ns) FILTER (is_pass) AS forward_start_ns,
  max(start_ns + duration_ns) FILTER (is_pass) AS backward_end_ns,
  list(struct_pack(start_ns, duration_ns) ORDER BY length(name), name)
    FILTER (starts_with(name, 'Reduce')) AS reduces
FROM parts
GROUP BY capture_id, device_id, model_id, iteration_id
HAVING bool_or(is_whole)
