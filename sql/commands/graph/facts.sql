-- What the graph has, so that no query is planned for what it lacks.
-- Storage: temporary.
{% from 'macros/thresholds.sql' import threshold %}
SELECT
  (SELECT max(task_count) FROM {{ ref('commands.graph.legs') }})
    >= {{ threshold('replay', 'full_count') }} AS has_backlog,
  count(DISTINCT lane_id) > count(DISTINCT leg_id) AS has_streams,
  EXISTS (FROM {{ ref('derived.communication.ops') }}) AS has_collectives
FROM {{ ref('commands.graph.tasks') }}
