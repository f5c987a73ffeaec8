-- Where each collective's time went, as the profiler added it up, to a fraction of a ns.
-- Grain: one row per collective that its files list.
-- Key: capture_id, collective_index.
CREATE TABLE collective_times (
  capture_id BIGINT,                -- The capture.
  collective_index BIGINT,          -- Its row in `collectives`.
  step_id BIGINT,                   -- The step that it is listed under.
  group_id UBIGINT,                 -- The hash that it is listed under.
  start_ns BIGINT,                  -- Its start as listed, which can be tens of µs off.
  elapsed_ns DECIMAL(18, 3),        -- The span of its main plane.
  transit_ns DECIMAL(18, 3),        -- While that plane moved data over a link.
  wait_ns DECIMAL(18, 3),           -- While it waited for a signal.
  synchronization_ns DECIMAL(18, 3) -- The part of that before it first moved data.
)
