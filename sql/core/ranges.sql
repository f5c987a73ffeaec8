-- The framework's operators, backward functions and annotations.
-- Grain: one row per range.
-- Key: capture_id, range_index.
CREATE TABLE ranges (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture, and grows in the order in which ranges ended.
  range_index BIGINT,
  -- `operator`, `backward`, `script` or `annotation`.
  kind VARCHAR,
  -- The thread that began it.
  thread_id BIGINT,
  -- When it began.
  start_ns BIGINT,
  -- When it ended.
  end_ns BIGINT,
  -- Whether it went on after the call that began it had returned.
  is_async BOOLEAN,
  -- Autograd's number, which a forward range shares with its backward one.
  sequence_number BIGINT,
  -- In the backward pass, the framework's own number for the forward thread.
  forward_thread BIGINT,
  -- Its name, in `texts`.
  name_id INTEGER,
  -- The arguments' types.
  input_types_id INTEGER,
  -- The arguments' shapes.
  input_shapes_id INTEGER,
  -- Python's frames, from the innermost.
  call_stack_id INTEGER,
  -- The modules that it ran in, if it recorded them itself.
  module_hierarchy_id INTEGER,
  -- The arguments that decide its FLOPs.
  extra_arguments_id INTEGER
)
