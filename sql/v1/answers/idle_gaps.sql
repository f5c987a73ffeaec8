-- The times between a device's first work and its last in which it ran no kernel, communication op
-- or copy. The host's activity is looked up for the 10,000 longest gaps of each device.
-- A gap can hold copies if the files have none. Files without the kernels give no gaps.
-- Grain: one row per gap.
-- Key: device_key, start_ns.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/idle.sql' as idle %}
WITH
  gaps AS NOT MATERIALIZED (
    FROM {{ ref('derived.timeline.idle_gaps') }}
  ),

  cutoffs AS (
    SELECT capture_id, device_id, list_min(max(duration_ns, 10000)) AS cutoff_ns
    FROM gaps
    GROUP BY capture_id, device_id
  ),

  longest AS MATERIALIZED (
    SELECT capture_id, device_id, start_ns, end_ns, duration_ns, next_index
    FROM gaps
    JOIN cutoffs USING (capture_id, device_id)
    WHERE duration_ns >= cutoff_ns
  ),

  host_activity AS (
    {{ idle.host_activity('longest') }}
  )

SELECT
  {{ columns.owner('owner') }},
  {{ columns.times('gap.start_ns', 'gap.duration_ns', 'owner.origin_ns') }},
  -- `late_launch` if the next work, or the graph that it begins, was submitted too late. If it was
  -- queued already, `dispatch` for a short gap and `device_wait` for a long one. `graph_replay`
  -- within a run of a graph. `unknown` if the launch was not recorded.
  gap.cause,
  -- The kernel, communication op or copy that ended when the gap began.
  coalesce(previous.op_name, previous.task_type, previous_op.name) AS previous_name,
  -- Its task, or a communication op's first; joins `tasks`.
  {{ columns.key('task', 'gap', 'previous_index') }} AS previous_task_key,
  -- The work that ended the gap.
  coalesce(next.op_name, next.task_type, next_op.name) AS next_name,
  -- Its task, or a communication op's first; joins `tasks`.
  {{ columns.key('task', 'gap', 'next_index') }} AS next_task_key,
  -- The step of that work; joins `steps`.
  {{ columns.key('step', 'gap', 'next_step_index') }} AS step_key,
  -- The outermost call into CANN that filled more than half of the gap, if one did. In a gap of a
  -- millisecond or more, the calls of one name add up.
  activity.host_call,
  -- That call; joins `api_calls`. NULL if it took several.
  {{ columns.key('api_call', 'activity', 'call_index') }} AS host_api_call_key,
  -- The innermost of the program's own ranges that filled more than half of the gap, likewise.
  activity.host_range
FROM gaps AS gap
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN host_activity AS activity USING (capture_id, device_id, start_ns)
{% for side in 'previous', 'next' %}
LEFT JOIN {{ ref('core.task_kinds') }} AS {{ side }}
  ON gap.capture_id = {{ side }}.capture_id
  AND gap.{{ side }}_task_kind_id = {{ side }}.task_kind_id
LEFT JOIN {{ ref('core.collectives') }} AS {{ side }}_op
  ON gap.capture_id = {{ side }}_op.capture_id
  AND CASE WHEN gap.{{ side }}_task_kind_id IS NULL THEN gap.{{ side }}_index END
    = {{ side }}_op.collective_index
{% endfor %}
