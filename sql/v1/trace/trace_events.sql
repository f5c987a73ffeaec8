-- The events of the default trace (timeline) that `opprof export` writes. For a PyTorch capture,
-- they are the events of `trace_view.json`.
-- Grain: one row per event.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/trace.sql' as trace %}
WITH
  arrow_ends AS (
    {{ trace.arrow_ends(ref('derived.trace.placed_arrows')) }}
  ),

  events AS (
    SELECT *, 'M' AS phase FROM {{ ref('derived.trace.metadata_events') }}
    UNION ALL BY NAME
    SELECT *, 'X' AS phase FROM {{ ref('derived.trace.placed_spans') }}
    UNION ALL BY NAME
    SELECT *, 'C' AS phase, 0 AS tid FROM {{ ref('derived.trace.counter_points') }}
    UNION ALL BY NAME
    FROM arrow_ends
  )

SELECT
  {{ columns.capture_id('event') }},
  -- The type of the event: `X` for a span, `s` and `f` for the start and the end of an arrow
  -- (flow), `C` for a counter, or `M` for metadata.
  event.phase,
  -- The name of the event.
  event.name,
  -- The category of an arrow, or of a PyTorch span.
  event.category,
  -- The number of the process in the trace, which encodes the process id, the software layer and
  -- the device. The trace of a launch in an operator capture has names instead of `pid` and `tid`.
  event.pid,
  -- The number of the lane (thread) within its process in the trace.
  event.tid,
  -- The name of the process in the trace, such as `CANN` or `Ascend Hardware`.
  process.process_name,
  -- The name of the lane (thread) in the trace, such as `Stream 2`.
  CASE
    WHEN event.phase <> 'M' OR starts_with(event.name, 'thread') THEN lane.thread_name
  END AS thread_name,
  -- The time of the event, in ns since the Unix epoch. NULL for metadata, and in an operator
  -- capture.
  event.start_ns,
  -- The duration of a span.
  event.duration_ns,
  -- The time of the event, in ns since the start of the capture. In an operator capture, it counts
  -- from the start of the launch's trace.
  event.start_ns - host.start_ns AS offset_ns,
  -- The time of the event as a UTC timestamp, with microsecond precision.
  {{ columns.timestamp('event.start_ns') }} AS started_at,
  -- The id that the two ends of an arrow (flow) share within a capture.
  event.flow_id,
  -- The details of the event, as a JSON object.
  event.args,
  -- In an operator capture, the launch whose trace contains the event; joins `launches`.
  NULL::BIGINT AS launch_key
FROM events AS event
LEFT JOIN {{ ref('derived.trace.lanes') }} AS lane USING (capture_id, pid, tid)
LEFT JOIN {{ ref('derived.trace.processes') }} AS process USING (capture_id, pid)
LEFT JOIN {{ ref('core.processes') }} AS host USING (capture_id)

UNION ALL BY NAME

SELECT
  capture_id, phase, name, pid, tid, process_name, thread_name, offset_ns, duration_ns, args,
  {{ columns.key('launch', 'event', 'launch_number') }} AS launch_key
FROM {{ ref('core.launch_events') }} AS event
