-- Which node is the innermost at each moment, so that one ASOF join finds it at any depth.
-- Grain: one row each time a node becomes the innermost on its thread.
-- Key: capture_id, thread_id, begin_tick.
-- Storage: temporary.
{% import 'macros/intervals.sql' as intervals %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% set columns = 'capture_id, thread_id, call_index, type, item_id, end_tick' %}
WITH
  nodes AS NOT MATERIALIZED (
    FROM {{ ref('sources.msprof.host.launch_scopes') }} WHERE level = {{ codes.NODE_LEVEL }}
  ),

  nesting_threads AS (
    SELECT DISTINCT capture_id, thread_id FROM nodes WHERE is_nested
  ),

  tangled AS (
    FROM nodes SEMI JOIN nesting_threads USING (capture_id, thread_id)
  ),

  tree AS (
    {{ intervals.nesting('tangled', 'begin_tick', 'end_tick') }}
  ),

  begun_or_resumed AS (
    SELECT {{ columns }}, begin_tick FROM tangled
    UNION ALL
    SELECT
      parent.capture_id, parent.thread_id, parent.call_index, parent.type, parent.item_id,
      parent.end_tick, child.end_tick
    FROM tree
    JOIN tangled AS child USING (capture_id, call_index)
    JOIN tangled AS parent
      ON tree.capture_id = parent.capture_id AND tree.parent_index = parent.call_index
    WHERE child.end_tick < parent.end_tick
  )

SELECT
  {{ columns }},
  -- The node is the innermost after this tick.
  begin_tick
FROM nodes
ANTI JOIN nesting_threads USING (capture_id, thread_id)
UNION ALL
SELECT {{ columns }}, begin_tick
FROM begun_or_resumed
QUALIFY row_number() OVER (
  PARTITION BY capture_id, thread_id, begin_tick ORDER BY end_tick, call_index
) = 1
