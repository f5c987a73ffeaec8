-- One sweep over what each device was doing, from its first work to its last.
-- Grain: one row per stretch in which no op begins or ends.
-- Key: capture_id, device_id, start_ns.
-- Storage: stored.
WITH
  task_roles AS (
    SELECT
      capture_id,
      description_id,
      is_op AND NOT regexp_matches(op_name, '(Aiv|Aicpu)Kernel$') AS may_compute,
      core_type IS NOT DISTINCT FROM 'AI_CPU' AS is_on_aicpu,
      -- The wrappers of kernels and the profiler's own tasks do not widen the span.
      NOT is_announced OR runtime_type NOT IN (
        'KERNEL_AICORE', 'KERNEL_AIVEC', 'KERNEL_MIX_AIC', 'KERNEL_MIX_AIV', 'FFTS_PLUS',
        'PROFILING_ENABLE', 'PROFILING_DISABLE'
      ) AS widens_span
    FROM {{ ref('model.descriptions') }}
  ),

  communicating_streams AS (
    SELECT DISTINCT capture_id, stream_id FROM {{ ref('model.kernel_streams') }}
  ),

  tasks AS NOT MATERIALIZED (
    SELECT
      capture_id, device_id, start_ns, start_ns + duration_ns AS end_ns, widens_span,
      may_compute AND NOT (is_on_aicpu AND stream.stream_id IS NOT NULL) AS is_compute
    FROM {{ ref('model.tasks') }}
    JOIN task_roles USING (capture_id, description_id)
    LEFT JOIN communicating_streams AS stream USING (capture_id, stream_id)
  ),

  intervals AS (
    SELECT capture_id, device_id, start_ns, end_ns, 1 AS computing, 0 AS communicating
    FROM tasks
    WHERE is_compute
    UNION ALL
    SELECT capture_id, device_id, start_ns, start_ns + duration_ns, 0, 1
    FROM {{ ref('model.collectives') }}
    UNION ALL
    SELECT capture_id, device_id, min(start_ns), max(end_ns), 0, 0
    FROM tasks
    WHERE widens_span
    GROUP BY capture_id, device_id
  ),

  edges AS (
    SELECT
      capture_id,
      device_id,
      unnest([start_ns, end_ns]) AS at_ns,
      unnest([computing, -computing]) AS computing_delta,
      unnest([communicating, -communicating]) AS communicating_delta
    FROM intervals
  ),

  states AS (
    SELECT
      capture_id,
      device_id,
      at_ns,
      lead(at_ns) OVER sweep AS until_ns,
      sum(sum(computing_delta)::INTEGER) OVER sweep AS computing,
      sum(sum(communicating_delta)::INTEGER) OVER sweep AS communicating
    FROM edges
    GROUP BY capture_id, device_id, at_ns
    WINDOW sweep AS (PARTITION BY capture_id, device_id ORDER BY at_ns ROWS UNBOUNDED PRECEDING)
  )

SELECT
  capture_id,
  device_id,
  -- When the stretch began.
  at_ns AS start_ns,
  -- How long it lasted; NULL in the row that closes the device's span.
  until_ns - at_ns AS duration_ns,
  -- Whether an op was computing.
  computing > 0 AS is_computing,
  -- Whether a communication op was running.
  communicating > 0 AS is_communicating
FROM states
