-- One sweep over what each device was doing. The trace, the breakdown and the gaps all read it.
-- Grain: one row per stretch in which no work and no step begins or ends.
-- Key: capture_id, device_id, start_ns.
-- Storage: stored.
{% set ROLES = ['op', 'collective', 'copy', 'unnamed', 'replay'] %}
WITH
  windows AS (
    SELECT capture_id, device_id, min(start_ns) AS first_ns, max(end_ns) AS last_ns
    FROM {{ ref('model.work') }}
    GROUP BY ALL
  ),

  -- The trace's lanes reach further than the work: to every task but the wrappers of kernels and
  -- the profiler's own.
  traced_spans AS (
    SELECT capture_id, device_id, min(start_ns) AS first_ns, max(start_ns + duration_ns) AS last_ns
    FROM {{ ref('model.tasks') }} AS task
    SEMI JOIN (
      FROM {{ ref('model.descriptions') }}
      WHERE NOT is_announced OR runtime_type NOT IN (
        'KERNEL_AICORE', 'KERNEL_AIVEC', 'KERNEL_MIX_AIC', 'KERNEL_MIX_AIV', 'FFTS_PLUS',
        'PROFILING_ENABLE', 'PROFILING_DISABLE'
      )
    ) AS kind USING (capture_id, description_id)
    GROUP BY ALL
  ),

  -- Steps do not overlap, so the sum of the open intervals' `slice` tells which step it is.
  intervals AS (
    SELECT
      capture_id, device_id, start_ns, end_ns, role, task_index,
      CASE WHEN NOT is_replay THEN submitted_ns END AS submitted_ns
    FROM {{ ref('model.work') }}
    UNION ALL BY NAME
    SELECT *, 'replay' AS role FROM {{ ref('model.replays') }}
    UNION ALL BY NAME
    SELECT capture_id, device_id, first_ns AS start_ns, last_ns AS end_ns, 1 AS slice FROM windows
    UNION ALL BY NAME
    SELECT
      capture_id, device_id, greatest(start_ns, first_ns) AS start_ns,
      least(end_ns, last_ns) AS end_ns, step_index + 1 AS slice
    FROM {{ ref('model.step_slices') }} AS step
    JOIN windows USING (capture_id, device_id)
    WHERE step.start_ns < last_ns AND step.end_ns > first_ns
    UNION ALL BY NAME
    SELECT capture_id, device_id, min(first_ns) AS start_ns, max(last_ns) AS end_ns
    FROM (FROM traced_spans UNION ALL FROM windows)
    GROUP BY ALL
  ),

  edges AS (
    SELECT *, unnest([start_ns, end_ns]) AS at_ns, unnest([1, -1]) AS delta FROM intervals
  ),

  instants AS (
    SELECT
      capture_id,
      device_id,
      at_ns,
      {% for role in ROLES %}
      sum(CASE role WHEN '{{ role }}' THEN delta ELSE 0 END)::INTEGER AS {{ role }}_delta,
      {% endfor %}
      sum(coalesce(slice, 0) * delta)::BIGINT AS slice_delta,
      min(CASE delta WHEN -1 THEN task_index END) AS ended_index,
      min(CASE delta WHEN 1 THEN task_index END) AS started_index,
      min(CASE delta WHEN 1 THEN submitted_ns END) AS submitted_ns
    FROM edges
    GROUP BY capture_id, device_id, at_ns
  ),

  states AS (
    SELECT
      capture_id,
      device_id,
      at_ns,
      lead(at_ns) OVER sweep AS until_ns,
      {% for role in ROLES %}
      sum({{ role }}_delta) OVER sweep > 0 AS has_{{ role }},
      {% endfor %}
      (sum(slice_delta) OVER sweep)::BIGINT AS slice,
      ended_index,
      lead(
        CASE WHEN started_index IS NOT NULL THEN
          {'task_index': started_index, 'at_ns': at_ns, 'submitted_ns': submitted_ns}
        END IGNORE NULLS
      ) OVER sweep AS next_work,
      slice > 0 AND ended_index IS NOT NULL
        AND NOT (has_op OR has_collective OR has_copy OR has_unnamed) AS opens_gap
    FROM instants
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
  has_op AS is_computing,
  -- Whether a communication op was running.
  has_collective AS is_communicating,
  -- Whether a copy was running.
  has_copy AS is_copying,
  -- Whether a kernel was running that is no known op.
  has_unnamed AS is_running_unnamed,
  -- Whether a graph had begun and not yet ended.
  has_replay AS is_in_replay,
  -- Whether it lies between the device's first work and its last.
  slice > 0 AS is_in_window,
  -- The step whose share of the time it is in.
  CASE WHEN slice > 1 THEN slice - 2 END AS step_index,
  -- If the device fell idle here: for how long, the work before and after, and how long the latter
  -- had been queued when it began.
  CASE WHEN opens_gap THEN next_work.at_ns - at_ns END AS gap_ns,
  CASE WHEN opens_gap THEN ended_index END AS previous_index,
  CASE WHEN opens_gap THEN next_work.task_index END AS next_index,
  CASE WHEN opens_gap THEN next_work.at_ns - next_work.submitted_ns END AS next_queued_ns
FROM states
