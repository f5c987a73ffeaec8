-- The periods in which a device ran no kernel, communication operator or memory copy. Only gaps
-- between the first and the last work of the device are listed. The activity of the host is looked
-- up only for the 10,000 longest gaps of each device. If the loaded files do not record memory
-- copies, a gap can contain copies. If they do not record kernels, there are no gaps.
-- Grain: one row per idle gap.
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
  -- Why the device was idle. `late_launch`: the host submitted the next work, or the graph that
  -- starts with that work, too late. `dispatch`: the next work was already queued, and the gap is
  -- shorter than `idle_gaps.short_ns` in `thresholds`. `device_wait`: the next work was already
  -- queued, and the gap is at least that long. `graph_replay`: the gap is inside a graph replay.
  -- `unknown`: the launch was not recorded.
  gap.cause,
  -- The name of the kernel, communication operator or memory copy that ended when the gap started.
  coalesce(previous.op_name, previous.task_type, previous_op.name) AS previous_name,
  -- The task that ended when the gap started; joins `tasks`. For a communication operator, it is
  -- the first task of the operator.
  {{ columns.key('task', 'gap', 'previous_index') }} AS previous_task_key,
  -- The name of the kernel, communication operator or memory copy that started when the gap ended.
  coalesce(next.op_name, next.task_type, next_op.name) AS next_name,
  -- The task that started when the gap ended; joins `tasks`. For a communication operator, it is
  -- the first task of the operator.
  {{ columns.key('task', 'gap', 'next_index') }} AS next_task_key,
  -- The step of the work that follows the gap; joins `steps`.
  {{ columns.key('step', 'gap', 'next_step_index') }} AS step_key,
  -- The outermost CANN API call that covered more than half of the gap. NULL if there is no such
  -- call. In a gap of at least `host_stall.stall_ns` in `thresholds` (1 ms by default), calls with
  -- the same name are added together.
  activity.host_call,
  -- The API call that `host_call` names; joins `api_calls`. NULL if several calls were added
  -- together.
  {{ columns.key('api_call', 'activity', 'call_index') }} AS host_api_call_key,
  -- The innermost of the program's own ranges that covered more than half of the gap. NULL if there
  -- is no such range. In a gap of at least `host_stall.stall_ns` in `thresholds` (1 ms by default),
  -- ranges with the same name are added together.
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
