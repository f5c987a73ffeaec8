-- The models' iterations, from `step_trace.csv`.
-- Grain: one row per iteration.
-- Key: none.
-- Needs: raw.parsed_iterations.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT
  capture_id,
  coalesce({{ parsed.small_id('device_id') }}, folder_device_id) AS device_id,
  {{ parsed.id('model_id') }} AS model_id,
  iteration_id,
  {{ parsed.id('model_id') }} IS NULL AS is_marked,
  end_ns - duration_ns AS start_ns,
  end_ns,
  -- The vendor writes 0 for a point that a model does not have.
  nullif(forward_start_ns, 0) AS forward_start_ns,
  nullif(backward_end_ns, 0) AS backward_end_ns
FROM {{ parsed.rows('parsed_iterations') }} AS iteration
WHERE {{ parsed.is_span('end_ns', 'duration_ns') }}
