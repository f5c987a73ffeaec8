-- What communication was doing while no other kernel hid it. An op waits first, and then transfers,
-- or computes if it is a kernel that does. Of ops that overlap, one that transfers counts.
-- Grain: one row per device, step and cause, in kernels or outside them.
-- Key: capture_id, device_id, step_index, cause, is_in_kernel.
-- Scope: run.
{% set STATES = ['transfer', 'unsplit_communication', 'peer_wait', 'pipeline_bubble'] %}
WITH
  ops AS MATERIALIZED (
    SELECT
      capture_id, device_id, is_kernel, has_computing, start_ns,
      start_ns + coalesce(wait_ns, 0) AS met_ns,
      start_ns + duration_ns AS end_ns,
      CASE WHEN spans_stages THEN 'pipeline_bubble' ELSE 'peer_wait' END AS waiting,
      -- A receive that could not be paired is nearly all waiting.
      CASE
        WHEN transfer_ns IS NOT NULL THEN 'transfer'
        WHEN spans_stages AND is_point_to_point THEN 'pipeline_bubble'
        ELSE 'unsplit_communication'
      END AS afterwards
    FROM {{ ref('derived.communication.timings') }}
    WHERE NOT is_inner
  ),

  fusing AS (
    SELECT DISTINCT capture_id, device_id, true AS has_fused_kernels
    FROM ops
    WHERE is_kernel
  ),

  -- Stretches do not overlap, so the sum of their codes is that of the open one. `computing` counts
  -- every kernel, less those that only communicate just then.
  intervals AS (
    SELECT
      capture_id, device_id, start_ns, start_ns + duration_ns AS end_ns, NULL::VARCHAR AS state,
      0 AS computing,
      2 * (coalesce(step_index, -1) + 2) + (is_computing OR is_running_unnamed)::INTEGER AS code
    FROM {{ ref('derived.timeline.activity') }} AS activity
    LEFT JOIN fusing USING (capture_id, device_id)
    WHERE is_in_window AND CASE
      WHEN is_computing OR is_running_unnamed THEN has_fused_kernels
      ELSE is_communicating
    END
    UNION ALL
    SELECT capture_id, device_id, start_ns, met_ns, waiting, -is_kernel::INTEGER, 0
    FROM ops
    WHERE met_ns > start_ns
    UNION ALL
    SELECT capture_id, device_id, met_ns, end_ns, afterwards, -is_kernel::INTEGER, 0
    FROM ops
    WHERE NOT has_computing
    UNION ALL
    SELECT capture_id, device_id, start_ns, start_ns + duration_ns, NULL, 1, 0
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN fusing USING (capture_id, device_id)
    SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE role = 'compute') AS kinds
      USING (capture_id, task_kind_id)
  ),

  edges AS (
    SELECT
      capture_id, device_id, state, computing, code, unnest([start_ns, end_ns]) AS at_ns,
      unnest([1, -1]) AS delta
    FROM intervals
  ),

  swept AS (
    SELECT
      capture_id, device_id,
      lead(at_ns) OVER sweep - at_ns AS duration_ns,
      {% for state in STATES %}
      sum(CASE WHEN state = '{{ state }}' THEN delta ELSE 0 END) OVER sweep AS {{ state }}_count,
      {% endfor %}
      sum(computing * delta) OVER sweep AS computing_count,
      (sum(code * delta) OVER sweep)::BIGINT AS open_code
    FROM edges
    WINDOW sweep AS (PARTITION BY capture_id, device_id ORDER BY at_ns ROWS UNBOUNDED PRECEDING)
  )

SELECT
  capture_id,
  device_id,
  nullif(open_code // 2 - 2, -1) AS step_index,
  -- Whether `time_breakdown` counts it as computing.
  open_code % 2 = 1 AS is_in_kernel,
  CASE
    {% for state in STATES %}
    WHEN {{ state }}_count > 0 THEN '{{ state }}'
    {% endfor %}
    ELSE 'unsplit_communication'
  END AS cause,
  sum(duration_ns)::BIGINT AS duration_ns
FROM swept
WHERE open_code > 0 AND swept.duration_ns > 0
  AND (open_code % 2 = 0 OR computing_count <= 0 AND {{ STATES | join('_count + ') }}_count > 0)
GROUP BY ALL
