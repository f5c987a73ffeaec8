-- How the CANN API calls of each thread are nested. The nesting is calculated at query time, so
-- this view is slower than `api_calls`. If another call starts inside a call but ends after it, the
-- earlier call has no parent and no children.
-- Grain: one row per API call.
-- Key: api_call_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/intervals.sql' as intervals %}
WITH
  calls AS (
    SELECT *, start_ns + duration_ns AS end_ns FROM {{ ref('core.calls') }}
  ),

  threads AS (
    SELECT capture_id, thread_id, {{ intervals.slot_ns('start_ns', 'duration_ns') }} AS slot_ns
    FROM calls
    GROUP BY ALL
  ),

  slotted AS (
    FROM calls JOIN threads USING (capture_id, thread_id)
  ),

  outlasted AS (
    {{ intervals.outlasted('slotted', ['capture_id', 'thread_id'], 'call_index') }}
  ),

  well_nested AS (
    FROM calls ANTI JOIN outlasted USING (capture_id, call_index)
  ),

  tree AS (
    {{ intervals.nesting('well_nested', 'start_ns', 'end_ns') }}
  ),

  children AS (
    SELECT
      capture_id,
      tree.parent_index AS call_index,
      count(*) AS child_count,
      sum(duration_ns) AS duration_ns
    FROM tree
    JOIN well_nested USING (capture_id, call_index)
    GROUP BY ALL
  )

SELECT
  {{ columns.capture_id('api_call') }},
  -- Identifies the API call; joins `api_calls`.
  {{ columns.key('api_call', 'api_call', 'call_index') }} AS api_call_key,
  -- The innermost call that contains this call. NULL for a top-level call.
  {{ columns.key('api_call', 'tree', 'parent_index') }} AS parent_api_call_key,
  -- The number of calls that contain this call.
  coalesce(tree.depth, 0) AS depth,
  -- The name of the API.
  names.name,
  -- The software layer of the API, as in `api_calls.level`.
  names.level,
  -- The subject of the call: the operator name for a launch, or the model id for a model call.
  names.item,
  -- The thread that made the call.
  api_call.thread_id::BIGINT AS thread_id,
  {{ columns.times('api_call.start_ns', 'api_call.duration_ns', 'host.start_ns') }},
  -- The duration of this call, minus the durations of its direct child calls.
  (api_call.duration_ns - coalesce(children.duration_ns, 0))::BIGINT AS self_ns,
  -- The number of direct child calls.
  coalesce(children.child_count, 0) AS child_count
FROM {{ ref('core.calls') }} AS api_call
JOIN {{ ref('core.call_kinds') }} AS names USING (capture_id, call_kind_id)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN children USING (capture_id, call_index)
LEFT JOIN tree USING (capture_id, call_index)
