-- How the calls of each thread nest. It is worked out when asked for, so it is slower than
-- `api_calls`. A call that is outlasted by one that begins within it stands alone.
-- Grain: one row per call.
-- Key: api_call_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/intervals.sql' as intervals %}
WITH
  calls AS (
    SELECT capture_id, thread_id, api_call_key AS call_index, start_ns, end_ns, duration_ns
    FROM {{ ref('v1.host.api_calls') }}
  ),

  slotted AS (
    FROM calls
    JOIN (
      SELECT capture_id, thread_id, {{ intervals.slot_ns() }} AS slot_ns FROM calls GROUP BY ALL
    ) AS threads USING (capture_id, thread_id)
  ),

  outlasted AS (
    {{ intervals.outlasted('slotted', 'capture_id, thread_id', 'call_index') }}
  ),

  well_nested AS (
    FROM calls ANTI JOIN outlasted USING (call_index)
  ),

  tree AS (
    {{ intervals.nesting('well_nested', 'start_ns', 'end_ns') }}
  ),

  children AS (
    SELECT
      tree.parent_index AS api_call_key,
      count(*) AS child_count,
      sum(duration_ns) AS duration_ns
    FROM tree
    JOIN well_nested USING (capture_id, call_index)
    GROUP BY ALL
  )

SELECT
  {{ columns.capture_id('api_call') }},
  -- Identifies the call; joins `api_calls`.
  api_call.api_call_key,
  -- The innermost call around it; NULL at the top.
  tree.parent_index AS parent_api_call_key,
  -- How many calls are around it.
  coalesce(tree.depth, 0) AS depth,
  -- The API's name.
  api_call.name,
  -- The software layer.
  api_call.level,
  -- What the call was about.
  api_call.item,
  -- The thread that made the call.
  api_call.thread_id,
  {{ columns.times(
    'api_call.start_ns', 'api_call.duration_ns', '(api_call.start_ns - api_call.offset_ns)'
  ) }},
  -- Its duration less that of the calls directly within it.
  (api_call.duration_ns - coalesce(children.duration_ns, 0))::BIGINT AS self_ns,
  -- The calls directly within it.
  coalesce(children.child_count, 0) AS child_count
FROM {{ ref('v1.host.api_calls') }} AS api_call
LEFT JOIN children USING (api_call_key)
LEFT JOIN tree ON api_call.api_call_key = tree.call_index
