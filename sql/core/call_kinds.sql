-- The texts that calls share.
-- Grain: one row per kind of call.
-- Key: capture_id, call_kind_id.
CREATE TABLE call_kinds (
  capture_id BIGINT,    -- The capture.
  call_kind_id INTEGER, -- Identifies it in its capture.
  name VARCHAR,         -- The API's name.
  level VARCHAR,        -- The software layer, such as `acl` or `runtime`.
  item VARCHAR,         -- What the call was about.
  role VARCHAR, -- `synchronize` if it waits for the device, `compile` if it can compile; else NULL.
  trace_name VARCHAR,   -- Its name in the trace.
  trace_args VARCHAR    -- What else the trace shows of it, as the members of a JSON object.
)
