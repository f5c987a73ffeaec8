-- The framework's operators, backward functions and annotations.
-- Grain: one row per range.
-- Key: capture_id, range_index.
CREATE TABLE ranges (
  capture_id BIGINT,           -- The capture.
  range_index BIGINT, -- Identifies it in its capture, and grows in the order in which ranges ended.
  kind VARCHAR,                -- `operator`, `backward`, `script` or `annotation`.
  thread_id BIGINT,            -- The thread that began it.
  start_ns BIGINT,             -- When it began.
  end_ns BIGINT,               -- When it ended.
  is_async BOOLEAN,            -- Whether it went on after the call that began it had returned.
  sequence_number BIGINT, -- Autograd's number, which a forward range shares with its backward one.
  forward_thread BIGINT, -- In the backward pass, the framework's own number for the forward thread.
  name_id INTEGER,             -- Its name, in `texts`.
  input_types_id INTEGER,      -- The arguments' types.
  input_shapes_id INTEGER,     -- The arguments' shapes.
  call_stack_id INTEGER,       -- Python's frames, from the innermost.
  module_hierarchy_id INTEGER, -- The modules that it ran in, if it recorded them itself.
  extra_arguments_id INTEGER   -- The arguments that decide its FLOPs.
)
