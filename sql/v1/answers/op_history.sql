-- Each op's time in every capture, to follow it across runs and labels. It has the kernels of
-- system captures and the launches of operator captures, which share `kernel_name`.
-- Grain: one row per device and op, told apart by its names, core and inputs.
-- Key: device_key, name, op_type, kernel_name, core_type, input_shapes, input_data_types.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/devices.sql' as devices %}
{% import 'macros/folders.sql' as folders %}
{% import 'macros/statistics.sql' as statistics %}
{% set OP = 'op_type, kernel_name, core_type, input_shapes, input_data_types' %}
WITH
  ops AS (
    SELECT
      capture_id, task_kind_id, op_name AS name, {{ OP }},
      min(task_kind_id) OVER (PARTITION BY capture_id, op_name, {{ OP }}) AS op_id
    FROM {{ ref('core.task_kinds') }}
    WHERE is_kernel
  ),

  kernel_totals AS (
    SELECT
      capture_id, device_id,
      op_id AS task_kind_id,
      {{ statistics.of('duration_ns') }}
    FROM {{ ref('core.tasks') }} AS task
    JOIN ops USING (capture_id, task_kind_id)
    GROUP BY capture_id, device_id, op_id
  ),

  totals AS (
    FROM kernel_totals JOIN ops USING (capture_id, task_kind_id)
    UNION ALL BY NAME
    SELECT
      capture_id, coalesce(device_id, {{ devices.NONE }}) AS device_id,
      kernel_name AS name, kernel_name, kernel_type AS core_type,
      min(chip) AS chip,
      {{ statistics.of('duration_ns') }}
    FROM {{ ref('core.launches') }}
    WHERE duration_ns IS NOT NULL
    GROUP BY capture_id, device_id, kernel_name, kernel_type
  ),

  label_texts AS (
    SELECT capture_id, string_agg(key || '=' || value, ', ' ORDER BY key) AS labels
    FROM {{ ref('core.labels') }}
    GROUP BY capture_id
  )

SELECT
  -- The job; joins `runs`.
  capture.run,
  {{ columns.capture_id('totals') }},
  {{ columns.device('totals') }},
  -- The device's rank in the job.
  device.rank,
  -- The kind of capture. An operator capture times a kernel alone, and so often differently.
  capture.kind,
  -- The way from the path that was loaded down to the capture.
  capture.relative_path,
  -- When collection began, as in `captures`.
  {{ folders.captured_at('capture', 'host') }} AS captured_at,
  -- The capture's labels, such as `batch=8, commit=1f3a`. The view `labels` has them one to a row.
  label_texts.labels,
  -- The chip's product name, such as `910B`.
  coalesce(totals.chip, device.chip) AS chip,
  -- The op's name; in an operator capture, the kernel's.
  totals.name,
  -- The op's type.
  totals.op_type,
  -- The name of the kernel's binary.
  totals.kernel_name,
  -- What ran it: `kernels.core_type`, or `launches.kernel_type`.
  totals.core_type,
  -- The inputs' shapes, as in `kernels`.
  totals.input_shapes,
  -- The inputs' element types, as in `kernels`.
  totals.input_data_types,
  {{ statistics.columns('totals') }}
FROM totals
JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
LEFT JOIN {{ ref('derived.devices') }} AS device USING (capture_id, device_id)
LEFT JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN label_texts USING (capture_id)
