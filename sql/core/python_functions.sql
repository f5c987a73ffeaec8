-- What Python called.
-- Grain: one row per function or module.
-- Key: capture_id, function_id.
CREATE TABLE python_functions (
  capture_id BIGINT,   -- The capture.
  function_id UBIGINT, -- Identifies it in its capture.
  name VARCHAR,        -- A function's place and name, or a module's class.
  address VARCHAR      -- What tells a module from the others; NULL for a function.
)
