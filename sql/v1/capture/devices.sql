-- The NPUs that each capture recorded.
-- Grain: one row per device of a capture.
-- Key: device_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('device') }},
  -- Identifies the device of this capture.
  {{ columns.key('device', 'device', 'device_id') }} AS device_key,
  {{ columns.device_id('device') }},
  -- Its rank in the job: as recorded, or else from its communication.
  device.rank,
  -- The chip's product name, as in `captures`.
  device.chip,
  -- Its cube cores, which the vendor calls AI Cores.
  device.cube_core_count,
  -- Its vector cores.
  device.vector_core_count,
  -- The rated frequency of the cores. `samples` has the actual one.
  device.rated_mhz,
  -- The group of counters that was collected, such as `PipeUtilization`.
  device.metric_group,
  -- Its rows in `tasks`.
  device.task_count,
  -- Its rows in `kernels`.
  device.kernel_count
FROM {{ ref('derived.devices') }} AS device
