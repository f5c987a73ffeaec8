-- The busiest pipe of each launch.
-- Grain: one row per launch whose pipes were counted.
-- Key: capture_id, launch_number.
{% import 'macros/pipes.sql' as pipes %}
WITH
  loads AS (
    FROM {{ ref('core.pipe_loads') }} WHERE launch_number IS NOT NULL
  ),

  bounds AS (
    {{ pipes.bounds('loads', 'capture_id, launch_number') }}
  )

SELECT
  capture_id, launch_number, busiest.pipe AS busiest_pipe, busiest.ratio AS busiest_pipe_ratio,
  bound_by
FROM bounds
