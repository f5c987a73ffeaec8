-- The chosen steps, whether or not they are replayed.
SELECT
  count(DISTINCT step_number) FILTER (is_chosen) AS step_count,
  count(*) > 0 AS has_work,
  count(step_index) > 0 AS has_steps
FROM {{ ref('commands.graph.steps') }}
