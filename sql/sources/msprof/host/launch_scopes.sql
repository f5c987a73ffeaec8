-- The calls that can enclose a launch: every node, and the outermost calls of the other levels.
-- Grain: one row per call.
-- Key: capture_id, call_index.
-- Storage: temporary.
{% import 'macros/intervals.sql' as intervals %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
SELECT
  capture_id,
  call_index,
  level,
  type,
  thread_id,
  item_id,
  begin_tick,
  end_tick,
  -- Whether a call of the same level encloses it.
  end_tick <= {{ intervals.reach(
    'capture_id, thread_id, level', 'begin_tick', 'end_tick', 'call_index'
  ) }} AS is_nested
FROM {{ ref('sources.msprof.host.calls') }}
WHERE begin_tick < end_tick
  AND level IN (
    {{ codes.ACL_LEVEL }}, {{ codes.MODEL_LEVEL }}, {{ codes.NODE_LEVEL }},
    {{ codes.COMMUNICATION_LEVEL }}
  )
QUALIFY level = {{ codes.NODE_LEVEL }} OR NOT is_nested
