-- The events of the default trace, which `export` writes from the same templates. For a
-- PyTorch capture they are those of trace_view.json.
-- Grain: one row per event.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/trace.sql' as trace with context %}
WITH
  events AS (
    FROM {{ ref('derived.trace.events') }} UNION ALL FROM {{ ref('derived.trace.torch_events') }}
  ),

  lanes AS (
    FROM {{ ref('derived.trace.lanes') }} UNION ALL BY NAME FROM {{ ref('derived.trace.torch_lanes') }}
  ),

  torch_processes AS (
    SELECT DISTINCT capture_id, pid, process_name FROM {{ ref('derived.trace.torch_lanes') }}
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
  coalesce(torch_process.process_name, {{ trace.process_name('event.pid') | indent(2) }})
    AS process_name,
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
LEFT JOIN lanes AS lane USING (capture_id, pid, tid)
LEFT JOIN torch_processes AS torch_process USING (capture_id, pid)
LEFT JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)

UNION ALL BY NAME

SELECT
  capture_id, phase, name, pid, tid, process_name, thread_name, offset_ns, duration_ns, args,
  {{ columns.key('launch', 'event', 'launch_number') }} AS launch_key
FROM {{ ref('core.launch_events') }} AS event
