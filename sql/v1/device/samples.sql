-- Values that change over time on a device. A frequency, a voltage or an amount of memory holds
-- until the next of its series. A bandwidth is the mean from `start_ns` to `end_ns`.
-- Grain: one row per reading.
-- Key: device_key, series, component, start_ns.
-- Version: 2.
{% import 'macros/columns.sql' as columns %}
WITH
  levels AS (
    SELECT
      capture_id, device_id, series, NULL::VARCHAR AS component, value,
      CASE series WHEN 'core_frequency' THEN 'MHz' ELSE 'mV' END AS unit,
      start_ns
    FROM {{ ref('sources.msprof.samples.power_readings') }}
    UNION ALL
    SELECT capture_id, device_id, series, component, size_bytes::DOUBLE, 'bytes', at_ns
    FROM {{ ref('sources.msprof.samples.memory_levels') }}
  ),

  held AS (
    SELECT
      level.*,
      coalesce(
        lead(level.start_ns) OVER (
          PARTITION BY capture_id, device_id, series, component ORDER BY level.start_ns
        ),
        CASE WHEN device.end_ns >= level.start_ns THEN device.end_ns END
      ) - level.start_ns AS duration_ns
    FROM levels AS level
    LEFT JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
  ),

  rates AS (
    SELECT
      capture_id, device_id, CASE WHEN is_read THEN 'hbm_read' ELSE 'hbm_write' END,
      'HBM ' || stack_id, gb_per_s, 'GB/s', at_ns - interval_ns, interval_ns
    FROM {{ ref('sources.msprof.samples.hbm_rates') }}
    UNION ALL
    SELECT
      capture_id, device_id, unnest(['hccs_send', 'hccs_receive']),
      NULL, unnest([sent_gb_per_s, received_gb_per_s]), 'GB/s', at_ns - interval_ns, interval_ns
    FROM {{ ref('sources.msprof.samples.hccs_rates') }}
  )

SELECT
  {{ columns.capture_id('reading') }},
  {{ columns.device('reading') }},
  -- What was measured: `core_frequency`, `core_voltage`, `bus_voltage`; `device_hbm_memory`,
  -- `device_ddr_memory`, `process_hbm_memory`, `process_ddr_memory`, `component_memory`,
  -- `op_allocated_memory`, `op_reserved_memory`, `torch_allocated_memory`,
  -- `torch_reserved_memory`; `hbm_read`, `hbm_write`, `hccs_send`, `hccs_receive`.
  reading.series,
  -- The reading. A device that logs no frequency has one row, with its rated frequency.
  reading.value,
  -- `MHz`, `mV`, `bytes`, or `GB/s`, which is 10^9 bytes a second.
  reading.unit,
  {{ columns.times('reading.start_ns', 'reading.duration_ns', 'host.start_ns') }},
  -- The software component in `component_memory`, the allocator in PyTorch's series, or the stack
  -- in `hbm_read` and `hbm_write`.
  reading.component
FROM (FROM held UNION ALL FROM rates) AS reading
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
