-- The events of the default trace, which `export` writes from the same templates. For a
-- PyTorch capture they are those of trace_view.json.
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
  -- `X` for a span, `s` and `f` for the ends of an arrow, `C` for a counter, `M` for metadata.
  event.phase,
  -- The event's name.
  event.name,
  -- The kind of arrow, or of PyTorch's span.
  event.category,
  -- The process's number in the trace, which packs the process id, the layer and the device. A
  -- launch's trace has the names in place of this and `tid`.
  event.pid,
  -- The lane's number in its process.
  event.tid,
  -- The process's name, such as `CANN` or `Ascend Hardware`.
  process.process_name,
  -- The lane's name, such as `Stream 2`.
  CASE
    WHEN event.phase <> 'M' OR starts_with(event.name, 'thread') THEN lane.thread_name
  END AS thread_name,
  -- When it happened, in ns since the Unix epoch; NULL for metadata and in an operator capture.
  event.start_ns,
  -- How long a span lasted.
  event.duration_ns,
  -- When it happened, counted from the start of the capture, or of its launch's trace.
  event.start_ns - host.start_ns AS offset_ns,
  -- When it happened, in UTC, to the microsecond.
  {{ columns.timestamp('event.start_ns') }} AS started_at,
  -- What the two ends of an arrow share, within a capture.
  event.flow_id,
  -- The event's details, as a JSON object.
  event.args,
  -- In an operator capture, the launch whose trace has the event; joins `launches`.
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
