-- How the time of each device divides into computation, communication, memory copies and idle time.
-- The view covers the time from the first to the last work of the device. In each row, the parts
-- that are not NULL add up exactly to `duration_ns`, and the rows of a device add up to that whole
-- time. If the files of a capture do not list its kernels or its communication operators, the times
-- come from `step_trace_time.csv`, or are NULL.
-- Grain: one row per device and step, and one for the device's time outside steps.
-- Key: device_key, step_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.owner('owner') }},
  -- The step; joins `steps`. NULL for the time outside steps, which is all the time if the device
  -- has no steps.
  {{ columns.key('step', 'parts', 'step_index') }} AS step_key,
  -- The number of the step. NULL for the time outside steps.
  step.step_id,
  -- The start of the time that this row covers, in ns since the Unix epoch. NULL if the files do
  -- not list all the work.
  parts.start_ns,
  -- The start of the time that this row covers, in ns since the start of the capture. NULL if the
  -- files do not list all the work.
  parts.start_ns - owner.origin_ns AS offset_ns,
  -- The total time that this row covers. The time of a step lasts until the next step starts, so it
  -- includes any pause between the two steps.
  parts.whole_ns AS duration_ns,
  -- The time in which a kernel ran and no communication operator ran. `Computing` in torch_npu's
  -- `step_trace_time.csv` also includes the overlapped time.
  parts.compute_ns,
  -- The time in which a kernel and a communication operator ran at the same time. It corresponds to
  -- `Overlapped` in torch_npu's `step_trace_time.csv`.
  parts.overlapped_ns AS overlapped_communication_ns,
  -- The time in which a communication operator ran or waited for other ranks, and no kernel ran. It
  -- corresponds to `Communication(Not Overlapped)` in torch_npu's `step_trace_time.csv`.
  parts.exposed_ns AS exposed_communication_ns,
  -- The time in which only a memory copy ran. NULL if the files do not record copies, in which case
  -- their time is part of `idle_ns`.
  parts.copy_ns,
  -- The time in which no kernel, communication operator or memory copy ran. `idle_gaps` gives the
  -- causes. `Free` in torch_npu's `step_trace_time.csv` also includes memory copies.
  parts.idle_ns
FROM {{ ref('derived.totals.time_parts') }} AS parts
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN {{ ref('derived.steps.steps') }} AS step USING (capture_id, device_id, step_index)
