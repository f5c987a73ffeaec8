-- The markers and ranges that the program created with mstx, msproftx or PyTorch's
-- `record_function`.
-- Grain: one row per marker or range.
-- Key: marker_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  markers AS (
    SELECT
      capture_id, {{ columns.key('marker', 'marker', 'marker_index') }} AS marker_key, name,
      domain, kind, thread_id, start_ns, duration_ns, device_id, stream_id,
      device_start_ns, device_duration_ns
    FROM {{ ref('core.markers') }} AS marker
    UNION ALL BY NAME
    SELECT
      op.capture_id, {{ columns.key('torch_op', 'op', 'range_index') }} AS marker_key,
      names.text AS name, 'record_function' AS kind, thread_id, start_ns,
      end_ns - start_ns AS duration_ns
    FROM (FROM {{ ref('derived.framework.ranges') }} WHERE kind = 'annotation') AS op
    LEFT JOIN {{ ref('core.texts') }} AS names
      ON op.capture_id = names.capture_id AND op.name_id = names.text_id
  ),

  kernels AS NOT MATERIALIZED (
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE is_kernel) AS kind
      USING (capture_id, task_kind_id)
    WHERE NOT is_replay
  ),

  -- A kernel of PyTorch's task queue counts for the thread that queued it as well.
  launches AS (
    SELECT capture_id, thread_id::BIGINT AS thread_id, start_ns - queued_ns AS at_ns, duration_ns
    FROM kernels
    UNION ALL
    SELECT capture_id, launch.thread_id, launch.requested_ns, duration_ns
    FROM kernels
    JOIN {{ ref('core.task_requests') }} AS launch USING (capture_id, task_index)
    WHERE launch.thread_id <> kernels.thread_id
  ),

  -- A range's totals are the difference of two running ones.
  launched AS (
    SELECT
      capture_id,
      thread_id,
      at_ns,
      sum(count(*)) OVER so_far AS kernel_count,
      sum(sum(duration_ns)) OVER so_far AS kernel_ns
    FROM launches
    SEMI JOIN markers USING (capture_id, thread_id)
    GROUP BY capture_id, thread_id, at_ns
    WINDOW so_far AS (PARTITION BY capture_id, thread_id ORDER BY at_ns)
  )

SELECT
  {{ columns.capture_id('marker') }},
  -- Identifies the marker or range. For a `record_function` range, it equals the `torch_op_key` in
  -- `torch_ops`.
  marker.marker_key,
  -- The text of the marker or range.
  marker.name,
  -- The mstx domain of the marker or range.
  marker.domain,
  -- The kind of marker: `marker` or `marker_ex` for a point in time, and `push/pop`, `start/end` or
  -- `record_function` for a range.
  marker.kind,
  -- The thread that created the marker or range.
  marker.thread_id,
  {{ columns.times('marker.start_ns', 'marker.duration_ns', 'host.start_ns') }},
  -- The number of kernels that the same thread launched inside the range. The kernels of a graph
  -- replay are not counted.
  (coalesce(at_end.kernel_count, 0) - coalesce(before.kernel_count, 0))::BIGINT AS kernel_count,
  -- The total duration of the kernels that `kernel_count` counts.
  (coalesce(at_end.kernel_ns, 0) - coalesce(before.kernel_ns, 0))::BIGINT AS kernel_duration_ns,
  {{ columns.device('marker') }},
  -- The stream that the marker or range was placed on. NULL if it was not placed on a stream.
  marker.stream_id,
  -- The time when the stream on the device reached the marker or the start of the range, in ns
  -- since the Unix epoch.
  marker.device_start_ns,
  -- The time that the stream on the device took from the start of the range to its end.
  marker.device_duration_ns
FROM markers AS marker
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
ASOF LEFT JOIN launched AS before
  ON marker.capture_id = before.capture_id
  AND marker.thread_id = before.thread_id
  AND marker.start_ns >= before.at_ns
ASOF LEFT JOIN launched AS at_end
  ON marker.capture_id = at_end.capture_id
  AND marker.thread_id = at_end.thread_id
  AND marker.start_ns + marker.duration_ns >= at_end.at_ns
