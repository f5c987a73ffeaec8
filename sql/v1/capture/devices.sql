-- The NPUs that each capture recorded.
-- Grain: one row per device of a capture.
-- Key: device_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('device') }},
  -- Identifies the device in this capture.
  {{ columns.key('device', 'device', 'device_id') }} AS device_key,
  {{ columns.device_id('device') }},
  -- The rank of the device in its job. If no rank was recorded, it is derived from the
  -- communication of the device.
  device.rank,
  -- The name of the chip, as in `captures.chip`.
  device.chip,
  -- The number of Cube cores, which msprof calls AI Cores.
  device.cube_core_count,
  -- The number of Vector cores.
  device.vector_core_count,
  -- The rated frequency of the AI Cores. The view `samples` has the actual frequency.
  device.rated_mhz,
  -- The group of AI Core metrics that was collected, such as `PipeUtilization`.
  device.metric_group,
  -- The number of rows that the device has in `tasks`.
  device.task_count,
  -- The number of rows that the device has in `kernels`.
  device.kernel_count
FROM {{ ref('derived.devices') }} AS device
