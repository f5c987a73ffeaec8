-- The Python calls that PyTorch's Python tracer recorded. The profiler option `with_stack` or
-- `with_modules` turns on the tracer.
-- Grain: one row per call.
-- Key: python_call_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  children AS (
    SELECT capture_id, parent_index AS call_index, sum(end_ns - start_ns) AS duration_ns
    FROM {{ ref('core.python_calls') }}
    GROUP BY ALL
  ),

  -- A call's totals are the difference of two running ones.
  launched AS (
    SELECT
      capture_id,
      thread_id,
      requested_ns,
      sum(count(*) FILTER (is_kernel)) OVER so_far AS kernel_count,
      sum(sum(device_ns)) OVER so_far AS device_ns
    FROM {{ ref('derived.framework.task_times') }}
    GROUP BY capture_id, thread_id, requested_ns
    WINDOW so_far AS (
      PARTITION BY capture_id, thread_id ORDER BY requested_ns ROWS UNBOUNDED PRECEDING
    )
  )

SELECT
  {{ columns.capture_id('frame') }},
  -- Identifies the Python call.
  {{ columns.key('python_call', 'frame', 'call_index') }} AS python_call_key,
  -- The Python call that made this call. NULL for a top-level call.
  {{ columns.key('python_call', 'frame', 'parent_index') }} AS parent_python_call_key,
  -- The number of calls that contain this call.
  frame.depth,
  -- The name of the call: `file(line): function` for a function, the description of a built-in
  -- function, or the class and the number of a module. The modules of a class are numbered in the
  -- order of their first calls.
  coalesce(module.name, names.name, frame.function_id::VARCHAR) AS name,
  -- What was called: `function`, `builtin` or `module`.
  CASE
    WHEN module.name IS NOT NULL THEN 'module'
    WHEN frame.is_builtin THEN 'builtin'
    ELSE 'function'
  END AS kind,
  -- The thread that made the call.
  frame.thread_id,
  {{ columns.times('frame.start_ns', 'frame.end_ns - frame.start_ns', 'host.start_ns') }},
  -- The duration of this call, minus the durations of its direct child calls.
  (frame.end_ns - frame.start_ns - coalesce(children.duration_ns, 0))::BIGINT AS self_ns,
  -- The total device time of the kernels, memory copies and collectives that the same thread
  -- launched during this call.
  (coalesce(at_end.device_ns, 0) - coalesce(at_start.device_ns, 0))::BIGINT AS device_ns,
  -- The number of kernels that the same thread launched during this call.
  (coalesce(at_end.kernel_count, 0) - coalesce(at_start.kernel_count, 0))::BIGINT AS kernel_count
FROM {{ ref('core.python_calls') }} AS frame
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN {{ ref('core.python_functions') }} AS names USING (capture_id, function_id)
LEFT JOIN {{ ref('derived.framework.module_calls') }} AS module USING (capture_id, call_index)
LEFT JOIN children USING (capture_id, call_index)
{% for edge in ('start', 'end') %}
ASOF LEFT JOIN launched AS at_{{ edge }}
  ON frame.capture_id = at_{{ edge }}.capture_id
  AND frame.thread_id = at_{{ edge }}.thread_id
  AND frame.{{ edge }}_ns > at_{{ edge }}.requested_ns
{% endfor %}
