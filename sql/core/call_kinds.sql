-- The texts that calls share.
-- Grain: one row per kind of call.
-- Key: capture_id, call_kind_id.
CREATE TABLE call_kinds (
  capture_id BIGINT,    -- The capture.
  call_kind_id INTEGER, -- Identifies it in its capture.
  name VARCHAR,         -- The API's name.
  level VARCHAR,        -- The software layer, such as `acl` or `runtime`.
  item VARCHAR,         -- What the call was about.
  -- `synchronize` if it waits for the device, `compile` if it can compile, `stream_wait` if it
  -- makes a stream wait and no task shows that; else NULL.
  role VARCHAR,
  trace_name VARCHAR,   -- Its name in the trace.
  trace_args VARCHAR    -- What else the trace shows of it, as the members of a JSON object.
)
