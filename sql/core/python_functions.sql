-- What Python called.
-- Grain: one row per function or module.
-- Key: capture_id, function_id.
CREATE TABLE python_functions (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture.
  function_id UBIGINT,
  -- A function's place and name, or a module's class.
  name VARCHAR,
  -- What tells a module from the others; NULL for a function.
  address VARCHAR
)
