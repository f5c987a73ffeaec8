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

  -- Without the casts, DuckDB 2.0 can take a sum for 0 where it is compared.
  idle_causes AS (
    SELECT
      capture_id,
      device_id,
      (sum(duration_ns) FILTER (cause = 'host_stall'))::BIGINT AS stalled_ns,
      (sum(duration_ns) FILTER (cause = 'unexplained'))::BIGINT AS unexplained_ns
    FROM {{ ref('derived.totals.idle_causes') }}
    GROUP BY ALL
  ),

  communicating AS (
    SELECT DISTINCT capture_id, device_id, true AS has_collectives
    FROM {{ ref('core.collectives') }}
  ),

  workloads AS (
    SELECT
      capture_id,
      device_id,
      sum(execution_count)::BIGINT AS kernel_count,
      sum(total_ns)::BIGINT AS kernel_ns,
      count(core_type) > 0 AS has_core_types,
      count(block_count) > 0 AS has_block_counts,
      count(core_count) > 0 AS has_core_count,
      count(input_shapes) > 0 AS has_shapes,
      count(launch_number) > 0 AS has_measurements,
      bool_or(is_expert) AS has_experts,
      bool_or(family = 'product') AS has_products,
      count(fused_kind) > 0 AS has_fused_kernels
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
  -- What a rule can name under `Applies` and `Requires`.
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
    CASE WHEN has_frequency THEN 'frequency' END,
    CASE WHEN has_shapes THEN 'shapes' END,
    CASE WHEN 'gpu' IN stated THEN NULL ELSE 'npu' END,
    CASE WHEN has_measurements THEN 'measurements' END,
    CASE WHEN has_experts THEN 'experts' END,
    CASE WHEN has_products THEN 'products' END,
    CASE
      WHEN has_collectives OR has_fused_kernels OR exposed_ns > 0 OR 'lacks_collectives' IN stated
        THEN 'communication'
    END
  ])) AS capabilities
FROM places
LEFT JOIN {{ ref('derived.devices') }} AS device USING (capture_id, device_id)
LEFT JOIN {{ ref('core.processes') }} AS process USING (capture_id)
LEFT JOIN {{ ref('derived.timeline.partial_captures') }} AS partial USING (capture_id)
LEFT JOIN timelines USING (capture_id, device_id)
LEFT JOIN idle_causes USING (capture_id, device_id)
LEFT JOIN communicating USING (capture_id, device_id)
LEFT JOIN workloads USING (capture_id, device_id)
LEFT JOIN recorded USING (capture_id, device_id)
LEFT JOIN clocked_launches USING (capture_id, device_id)
