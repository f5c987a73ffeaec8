-- Where each device's time went, from its first work to its last. The parts that are not NULL add
-- up to `duration_ns` exactly, and a device's rows to that whole time. If a capture's files leave
-- out its kernels or its communication ops, the times are those of `step_trace_time.csv`, or NULL.
-- Grain: one row per device and step, and one for the device's time outside steps.
-- Key: device_key, step_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.owner('owner') }},
  -- The step; joins `steps`. NULL for the time outside steps, which is all of it if there are none.
  {{ columns.key('step', 'parts', 'step_index') }} AS step_key,
  -- The step's number.
  step.step_id,
  -- When the row's time began, in ns since the Unix epoch. NULL if the files leave out some work.
  parts.start_ns,
  -- When it began, counted from the start of the capture.
  parts.start_ns - owner.origin_ns AS offset_ns,
  -- The whole. A step's time lasts until the next step's begins, so it includes a pause.
  parts.whole_ns AS duration_ns,
  -- A kernel ran, and no communication op.
  parts.compute_ns,
  -- A kernel and a communication op ran at once.
  parts.overlapped_ns AS overlapped_communication_ns,
  -- A communication op ran or waited for its peers, and no kernel ran.
  parts.exposed_ns AS exposed_communication_ns,
  -- Only a copy ran. NULL if the files have no copies, whose time is then in `idle_ns`.
  parts.copy_ns,
  -- None of them ran. `idle_gaps` says why.
  parts.idle_ns
FROM {{ ref('derived.totals.time_parts') }} AS parts
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN {{ ref('derived.steps.steps') }} AS step USING (capture_id, device_id, step_index)
