-- The events of each launch's own trace: its spans, and the names and order of their lanes.
-- Grain: one row per event.
-- Key: none.
CREATE TABLE launch_events (
  -- The capture.
  capture_id BIGINT,
  -- The launch.
  launch_number INTEGER,
  -- `X` for a span, `M` for metadata.
  phase VARCHAR,
  -- The event's name.
  name VARCHAR,
  -- The process's number.
  pid BIGINT,
  -- The lane's number in its process.
  tid BIGINT,
  -- The process's name, such as `BLOCK`.
  process_name VARCHAR,
  -- The lane's name, such as `core0.cubecore0`.
  thread_name VARCHAR,
  -- When a span began, counted from the start of its launch's trace.
  offset_ns BIGINT,
  -- How long a span lasted.
  duration_ns BIGINT,
  -- The event's details, as a JSON object.
  args VARCHAR,
  -- The viewer's name for a span's colour.
  colour VARCHAR,
  -- A viewer must read a launch's events in this order: metadata first, then outer before inner.
  position BIGINT
)
