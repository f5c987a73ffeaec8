-- What the rules measure against, and what each device has for them to check.
-- Grain: one row per device. A capture, or a launch, that names none has a row too.
-- Key: capture_id, device_id.
-- Storage: stored.
{% import 'macros/devices.sql' as devices %}
WITH
  timelines AS (
    SELECT
      capture_id,
      device_id,
      min(start_ns) AS first_ns,
      count(step_index) AS step_count,
      sum(whole_ns)::BIGINT AS window_ns,
      sum(compute_ns + overlapped_ns)::BIGINT AS compute_ns,
      sum(exposed_ns)::BIGINT AS exposed_ns,
      sum(copy_ns)::BIGINT AS copy_ns,
      sum(idle_ns)::BIGINT AS idle_ns
    FROM {{ ref('derived.totals.time_parts') }}
    GROUP BY ALL
  ),

  stalls AS (
    SELECT capture_id, device_id, sum(duration_ns)::BIGINT AS stalled_ns
    FROM {{ ref('derived.timeline.launch_waits') }}
    WHERE is_stall
    GROUP BY ALL
  ),

  -- Without the cast, DuckDB 2.0 can take the sum for 0 where it is compared.
  unexplained AS (
    SELECT capture_id, device_id, sum(duration_ns)::BIGINT AS unexplained_ns
    FROM {{ ref('derived.timeline.idle_gaps') }}
    WHERE cause = 'unknown'
    GROUP BY ALL
  ),

  workloads AS (
    SELECT
      capture_id,
      device_id,
      sum(execution_count)::BIGINT AS kernel_count,
      sum(total_ns)::BIGINT AS kernel_ns,
      count(core_type) > 0 AS has_core_types,
      count(block_count) > 0 AS has_block_counts,
      count(core_count) > 0 AS has_core_count
    FROM {{ ref('derived.totals.kernels') }}
    GROUP BY ALL
  ),

  known_devices AS (
    SELECT capture_id, device_id FROM {{ ref('core.devices') }}
    UNION
    SELECT capture_id, device_id FROM workloads
  ),

  places AS (
    SELECT capture_id, coalesce(device_id, {{ devices.NONE }}) AS device_id
    FROM {{ ref('core.captures') }} AS capture
    LEFT JOIN known_devices USING (capture_id)
  ),

  recorded AS (
    SELECT places.capture_id, places.device_id, list(capability ORDER BY capability) AS stated
    FROM places
    JOIN {{ ref('core.capabilities') }} AS stated
      ON places.capture_id = stated.capture_id
      AND coalesce(places.device_id = stated.device_id, true)
    GROUP BY ALL
  ),

  clocked_launches AS (
    SELECT DISTINCT capture_id, coalesce(device_id, {{ devices.NONE }}) AS device_id, has_frequency
    FROM {{ ref('core.launches') }}
    WHERE has_frequency
  )

SELECT
  capture_id,
  device_id,
  device.rank,
  device.rated_mhz,
  device.task_count,
  process.start_ns AS origin_ns,
  timelines.* EXCLUDE (capture_id, device_id),
  window_ns - coalesce(stalled_ns, 0) AS running_ns,
  workloads.kernel_count,
  kernel_ns,
  partial.capture_id IS NOT NULL AS is_partial,
  -- What a rule can name under `Requires`.
  list_sort(list_distinct(coalesce(stated, []) || [
    CASE WHEN window_ns IS NOT NULL THEN 'work' END,
    CASE WHEN kernel_ns IS NOT NULL THEN 'kernels' END,
    CASE
      WHEN 'lacks_host' IN stated THEN NULL
      WHEN coalesce(unexplained_ns, 0) <= idle_ns / 2 THEN 'launches'
    END,
    CASE WHEN 'lacks_host' IN stated THEN NULL ELSE 'copies' END,
    CASE WHEN 'lacks_raw_data' IN stated THEN NULL ELSE 'losses' END,
    CASE WHEN has_core_types THEN 'core_types' END,
    CASE WHEN has_block_counts THEN 'block_counts' END,
    CASE WHEN has_core_count OR device.cube_core_count > 0 THEN 'core_count' END,
    CASE WHEN has_frequency THEN 'frequency' END
  ])) AS capabilities
FROM places
LEFT JOIN {{ ref('derived.devices') }} AS device USING (capture_id, device_id)
LEFT JOIN {{ ref('core.processes') }} AS process USING (capture_id)
LEFT JOIN {{ ref('derived.timeline.partial_captures') }} AS partial USING (capture_id)
LEFT JOIN timelines USING (capture_id, device_id)
LEFT JOIN stalls USING (capture_id, device_id)
LEFT JOIN unexplained USING (capture_id, device_id)
LEFT JOIN workloads USING (capture_id, device_id)
LEFT JOIN recorded USING (capture_id, device_id)
LEFT JOIN clocked_launches USING (capture_id, device_id)
