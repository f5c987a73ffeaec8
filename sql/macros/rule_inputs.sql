{# What several rules read, worked out once. It continues a WITH. Each `has_*` of `devices` is named
   after a row of data/lacks.csv. #}
kernel_totals AS MATERIALIZED (
    FROM {{ ref('derived.totals.kernels') }}
  ),

  copies AS MATERIALIZED (
    SELECT
      {{ DEVICE }}, copy_bytes, copy_direction,
      count(*) AS transfer_count,
      sum(duration_ns) AS duration_ns
    FROM {{ ref('sources.msprof.matching.tasks') }} AS task
    JOIN (
      FROM {{ ref('sources.msprof.matching.task_kinds') }}
      WHERE runtime_type = 'MEMCPY_ASYNC' AND NOT is_communication
    ) AS kind USING (capture_id, task_kind_id)
    GROUP BY ALL
  ),

  launches AS MATERIALIZED (
    SELECT
      capture_id,
      coalesce(device_id, {{ NO_DEVICE }}) AS device_id,
      launch_number,
      kernel_name,
      round(duration_us * 1000)::BIGINT AS duration_ns,
      block_dim,
      cores * CASE op_type WHEN 'vector' THEN vectors_per_cube ELSE 1 END AS core_count,
      core_mhz,
      rated_mhz,
      stated_mhz > 0 AND rated_mhz_source IN ('dump', 'chip') AS has_frequency
    FROM {{ ref('sources.msprof_op.launches.launches') }} AS launch
  ),

  gaps AS MATERIALIZED (
    SELECT
      {{ DEVICE }}, start_ns, end_ns, duration_ns, next_index, lag_ns,
      cause = 'late_launch' AS is_late,
      is_late AND duration_ns >= {{ answers.threshold('host_stall', 'stall_ns') }} AS is_stall
    FROM {{ ref('derived.timeline.idle_gaps') }}
    WHERE cause IN ('late_launch', 'unknown')
  ),

  launch_waits AS NOT MATERIALIZED (
    FROM gaps WHERE is_late
  ),

  timelines AS (
    SELECT
      {{ DEVICE }},
      min(start_ns) AS first_ns,
      count(step_index) AS step_count,
      sum(whole_ns)::BIGINT AS window_ns,
      sum(compute_ns + overlapped_ns) AS compute_ns,
      sum(exposed_ns) AS exposed_ns,
      sum(copy_ns) AS copy_ns,
      sum(idle_ns) AS idle_ns
    FROM {{ ref('derived.totals.time_parts') }}
    GROUP BY ALL
  ),

  idleness AS (
    SELECT
      {{ DEVICE }},
      sum(duration_ns) FILTER (is_stall) AS stalled_ns,
      sum(duration_ns) FILTER (NOT is_late) AS unexplained_ns
    FROM gaps
    GROUP BY ALL
  ),

  workloads AS (
    SELECT
      {{ DEVICE }},
      sum(execution_count) AS kernel_count,
      sum(total_ns) AS kernel_ns,
      count(core_type) > 0 AS has_core_types,
      count(block_count) > 0 AS has_block_counts
    FROM kernel_totals
    GROUP BY ALL
    UNION ALL BY NAME
    SELECT
      {{ DEVICE }},
      count(*) AS kernel_count,
      sum(duration_ns) AS kernel_ns,
      count(block_dim) > 0 AS has_block_counts,
      count(core_count) > 0 AS has_core_count,
      bool_or(has_frequency) AS has_frequency
    FROM launches
    GROUP BY ALL
  ),

  -- A capture, or a launch, that names no device has a row too.
  known_devices AS (
    SELECT {{ DEVICE }} FROM {{ ref('sources.msprof.metadata.devices') }}
    UNION
    SELECT {{ DEVICE }} FROM launches
  ),

  devices AS MATERIALIZED (
    SELECT
      {{ DEVICE }},
      run,
      device.* EXCLUDE ({{ DEVICE }}, kernel_count),
      host.start_ns AS origin_ns,
      timelines.* EXCLUDE ({{ DEVICE }}),
      window_ns - coalesce(stalled_ns, 0) AS running_ns,
      workloads.kernel_count,
      kernel_ns,
      kind <> 'operator' AS has_timeline,
      window_ns IS NOT NULL AS has_work,
      kernel_ns IS NOT NULL AS has_kernels,
      coalesce(unexplained_ns, 0) <= idle_ns / 2 AS has_launches,
      capture_id IN (
        SELECT capture_id FROM {{ ref('sources.msprof.host.call_names') }} WHERE level = {{ codes.ACL_LEVEL }}
      ) AS has_calls,
      has_core_types,
      has_block_counts,
      coalesce(has_core_count, device.cube_core_count > 0) AS has_core_count,
      coalesce(has_frequency, is_clocked AND device.rated_mhz > 0) AS has_frequency
    FROM (
      SELECT capture_id, run, kind, coalesce(device_id, {{ NO_DEVICE }}) AS device_id
      FROM {{ ref('raw.captures') }} AS capture
      LEFT JOIN known_devices USING (capture_id)
    ) AS place
    LEFT JOIN {{ ref('v1.capture.devices') }} AS device USING ({{ DEVICE }})
    LEFT JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
    LEFT JOIN timelines USING ({{ DEVICE }})
    LEFT JOIN idleness USING ({{ DEVICE }})
    LEFT JOIN workloads USING ({{ DEVICE }})
    LEFT JOIN (
      SELECT {{ DEVICE }}, min(value) > 0 AS is_clocked
      FROM {{ ref('sources.msprof.samples.logged_readings') }}
      WHERE series = 'core_frequency'
      GROUP BY ALL
    ) AS clocks USING ({{ DEVICE }})
  )
