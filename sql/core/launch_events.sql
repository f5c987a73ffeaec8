-- The events of each launch's own trace: its spans, and the names and order of their lanes.
-- Grain: one row per event.
-- Key: none.
CREATE TABLE launch_events (
  capture_id BIGINT,     -- The capture.
  launch_number INTEGER, -- The launch.
  phase VARCHAR,         -- `X` for a span, `M` for metadata.
  name VARCHAR,          -- The event's name.
  pid BIGINT,            -- The process's number.
  tid BIGINT,            -- The lane's number in its process.
  process_name VARCHAR,  -- The process's name, such as `BLOCK`.
  thread_name VARCHAR,   -- The lane's name, such as `core0.cubecore0`.
  offset_ns BIGINT,      -- When a span began, counted from the start of its launch's trace.
  duration_ns BIGINT,    -- How long a span lasted.
  args VARCHAR,          -- The event's details, as a JSON object.
  colour VARCHAR,        -- The viewer's name for a span's colour.
  -- A viewer must read a launch's events in this order: metadata first, then outer before inner.
  position BIGINT
)
