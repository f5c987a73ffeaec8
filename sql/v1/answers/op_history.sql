-- The time of each operator in every capture, for tracking an operator across runs and labels. The
-- view contains both the kernels of system captures and the launches of operator captures. Use
-- `kernel_name` to match the two.
-- Grain: one row per device and distinct operator name, type, kernel, core type and inputs.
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
  -- The name of the run that this row belongs to; joins `runs`.
  capture.run,
  {{ columns.capture_id('totals') }},
  {{ columns.device('totals') }},
  -- The rank of the device in its job.
  device.rank,
  -- The kind of capture. An operator capture (`msprof op`) measures a kernel in isolation, so its
  -- times often differ from the times in a system capture.
  capture.kind,
  -- The path of the capture, relative to the path that was given to `opprof load`.
  capture.relative_path,
  -- The time when profiling started, as in `captures.captured_at`.
  {{ folders.captured_at('capture', 'host') }} AS captured_at,
  -- The labels of the capture, such as `batch=8, commit=1f3a`. The view `labels` has one row per
  -- label.
  label_texts.labels,
  -- The name of the chip, such as `910B`.
  coalesce(totals.chip, device.chip) AS chip,
  -- The operator name. In an operator capture, it is the kernel name.
  totals.name,
  -- The operator type. NULL in an operator capture.
  totals.op_type,
  -- The name of the kernel binary.
  totals.kernel_name,
  -- The kind of core that ran the operator, as in `kernels.core_type`. In an operator capture, it
  -- is `launches.kernel_type`.
  totals.core_type,
  -- The shapes of the inputs, as in `kernels.input_shapes`.
  totals.input_shapes,
  -- The data types of the inputs, as in `kernels.input_data_types`.
  totals.input_data_types,
  {{ statistics.columns('totals') }}
FROM totals
JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
LEFT JOIN {{ ref('derived.devices') }} AS device USING (capture_id, device_id)
LEFT JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN label_texts USING (capture_id)
