-- The node at which each step ends on each device.
-- Storage: temporary.
{% import 'commands/graph/macros/graph.sql' as graph %}
SELECT
  *,
  {{ graph.node('step', 'row_number() OVER (ORDER BY device_key, step_number)') }} AS node_id
FROM {{ ref('commands.graph.replayed_steps') }}
