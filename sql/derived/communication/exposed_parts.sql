-- What communication was doing while no kernel hid it, and how long kernels that communicate only
-- waited. An op waits first, and then transfers. Of ops that overlap, one that transfers counts.
-- Grain: one row per device, step and cause, in kernels or outside them.
-- Key: capture_id, device_id, step_index, cause, is_in_kernel.
-- Scope: run.
{% set STATES = ['transfer', 'unsplit_communication', 'peer_wait', 'pipeline_bubble'] %}
{% set KINDS = STATES + ['kernel_wait', 'kernel'] %}
WITH
  ops AS MATERIALIZED (
    SELECT
      capture_id, device_id, op_index, is_kernel, start_ns,
      start_ns + coalesce(wait_ns, 0) AS met_ns,
      start_ns + duration_ns AS end_ns,
      CASE
        WHEN is_kernel THEN 'kernel_wait'
        WHEN spans_stages THEN 'pipeline_bubble'
        ELSE 'peer_wait'
      END AS waiting,
      -- A receive that could not be paired is nearly all waiting.
      CASE
        WHEN transfer_ns IS NOT NULL THEN 'transfer'
        WHEN spans_stages AND is_point_to_point THEN 'pipeline_bubble'
        ELSE 'unsplit_communication'
      END AS afterwards
    FROM {{ ref('derived.communication.timings') }}
  ),

  waiting_in_kernels AS (
    SELECT DISTINCT capture_id, device_id, true AS has_kernel_waits
    FROM ops
    WHERE is_kernel AND met_ns > start_ns
  ),

  -- Stretches do not overlap, so the sum of their codes is that of the open one.
  intervals AS (
    SELECT
      capture_id, device_id, start_ns, start_ns + duration_ns AS end_ns, NULL::VARCHAR AS kind,
      2 * (coalesce(step_index, -1) + 2) + (is_computing OR is_running_unnamed)::INTEGER AS code
    FROM {{ ref('derived.timeline.activity') }} AS activity
    LEFT JOIN waiting_in_kernels USING (capture_id, device_id)
    WHERE is_in_window AND CASE
      WHEN is_computing OR is_running_unnamed THEN has_kernel_waits
      ELSE is_communicating
    END
    UNION ALL
    SELECT capture_id, device_id, start_ns, met_ns, waiting, 0 FROM ops WHERE met_ns > start_ns
    UNION ALL
    SELECT capture_id, device_id, met_ns, end_ns, afterwards, 0 FROM ops WHERE NOT is_kernel
    UNION ALL
    SELECT capture_id, device_id, start_ns, start_ns + duration_ns, 'kernel', 0
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN waiting_in_kernels USING (capture_id, device_id)
    SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE role = 'compute') AS kinds
      USING (capture_id, task_kind_id)
  ),

  edges AS (
    SELECT
      capture_id, device_id, kind, code, unnest([start_ns, end_ns]) AS at_ns,
      unnest([1, -1]) AS delta
    FROM intervals
  ),

  swept AS (
    SELECT
      capture_id, device_id,
      lead(at_ns) OVER sweep - at_ns AS duration_ns,
      {% for kind in KINDS %}
      sum(CASE WHEN kind = '{{ kind }}' THEN delta ELSE 0 END) OVER sweep AS {{ kind }}_count,
      {% endfor %}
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
    WHEN open_code % 2 = 1 THEN 'peer_wait'
    {% for state in STATES %}
    WHEN {{ state }}_count > 0 THEN '{{ state }}'
    {% endfor %}
    ELSE 'unsplit_communication'
  END AS cause,
  sum(duration_ns)::BIGINT AS duration_ns
FROM swept
WHERE open_code > 0 AND swept.duration_ns > 0
  AND (open_code % 2 = 0 OR kernel_wait_count >= kernel_count)
GROUP BY ALL
