-- The texts that calls share.
-- Grain: one row per kind of call.
-- Key: capture_id, call_kind_id.
CREATE TABLE call_kinds (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture.
  call_kind_id INTEGER,
  -- The API's name.
  name VARCHAR,
  -- The software layer, such as `acl` or `runtime`.
  level VARCHAR,
  -- What the call was about.
  item VARCHAR,
  -- `synchronize` if it waits for the device, `compile` if it can compile; else NULL.
  role VARCHAR,
  -- Its name in the trace.
  trace_name VARCHAR,
  -- What else the trace shows of it, as the members of a JSON object.
  trace_args VARCHAR
)
