-- Where `--step-marker` says that steps begin. It names markers; failing that PyTorch's ranges,
-- API calls or ops, in that order. Without it, PyTorch's profiler marks its own steps, or else a
-- server does. A match inside another begins no step.
-- Grain: one row per step and device.
-- Key: capture_id, step_index.
-- Storage: temporary.
-- Needs: derived.steps.patterns or derived.steps.range_marks or derived.steps.serving_marks.
{% import 'macros/intervals.sql' as intervals %}
{% import 'macros/markers.sql' as markers %}
WITH
  patterns AS (
    FROM {{ ref('derived.steps.patterns') }}
  ),

  named_calls AS (
    SELECT capture_id, call_kind_id, name
    FROM {{ ref('core.call_kinds') }} AS kind
    JOIN patterns USING (capture_id)
    WHERE {{ markers.matches('name', 'pattern') }}
  ),

  named_ops AS (
    SELECT capture_id, task_kind_id, op_name
    FROM {{ ref('core.task_kinds') }} AS kind
    JOIN patterns USING (capture_id)
    WHERE is_kernel AND is_op AND (
      {{ markers.matches('op_name', 'pattern') }} OR {{ markers.matches('op_type', 'pattern') }}
    )
  ),

  candidates AS (
    SELECT
      capture_id, 1 AS preference, 'marker' AS source, NULL::INTEGER AS device_id, name, start_ns,
      start_ns + duration_ns AS end_ns, NULL::BIGINT AS step_id
    FROM {{ ref('core.markers') }} AS marker
    JOIN patterns USING (capture_id)
    WHERE {{ markers.matches('name', 'pattern') }}
    UNION ALL
    SELECT capture_id, 2, source, NULL, name, start_ns, end_ns, step_id
    FROM {{ ref('derived.steps.range_marks') }} AS mark
    LEFT JOIN patterns USING (capture_id)
    WHERE (source = 'profiler_step') = (pattern IS NULL)
    UNION ALL
    SELECT capture_id, 3, 'api_call', NULL, name, start_ns, start_ns + duration_ns, NULL
    FROM {{ ref('core.calls') }} AS api_call
    JOIN named_calls USING (capture_id, call_kind_id)
    UNION ALL
    SELECT capture_id, 4, 'op', device_id, op_name, start_ns, start_ns + duration_ns, NULL
    FROM {{ ref('core.tasks') }} AS task
    JOIN named_ops USING (capture_id, task_kind_id)
    UNION ALL
    SELECT capture_id, 5, source, NULL, name, start_ns, end_ns, NULL
    FROM {{ ref('derived.steps.serving_marks') }} AS mark
    ANTI JOIN patterns USING (capture_id)
  ),

  preferred AS (
    SELECT candidates.*
    FROM candidates
    LEFT JOIN patterns USING (capture_id)
    -- Brackets that some names have are no set of letters.
    QUALIFY dense_rank() OVER (
        PARTITION BY capture_id
        ORDER BY (contains(pattern, '[') AND NOT contains(name, '[')) IS TRUE, preference
      ) = 1
      AND row_number() OVER (
        PARTITION BY capture_id, preference, device_id, start_ns ORDER BY end_ns DESC, name
      ) = 1
  ),

  outermost AS (
    FROM preferred
    QUALIFY start_ns >= {{ intervals.reach('capture_id, device_id', 'start_ns', 'end_ns', 'name') }}
  )

SELECT
  mark.capture_id,
  device.device_id,
  -- The profiler's number, or else a count of the device's steps from 1.
  coalesce(
    mark.step_id,
    row_number() OVER (PARTITION BY mark.capture_id, device.device_id ORDER BY mark.start_ns)
  ) AS step_id,
  -- Numbers the steps of a capture.
  row_number() OVER (PARTITION BY mark.capture_id ORDER BY device.device_id, mark.start_ns)
    AS step_index,
  mark.source,
  mark.name,
  -- When the step began: on the device for an op, else on the host.
  mark.start_ns AS marked_ns,
  -- When it ended on the host. Only the profiler's steps have an end; others last until the next.
  CASE WHEN mark.source = 'profiler_step' THEN mark.end_ns END AS host_end_ns
FROM outermost AS mark
JOIN {{ ref('core.devices') }} AS device USING (capture_id)
WHERE coalesce(mark.device_id = device.device_id, true)
