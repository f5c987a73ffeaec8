-- What each pipe of each core did and when, for the cores that the user asked to see.
-- Grain: one row per span.
-- Key: none.
CREATE TABLE pipe_spans (
  capture_id BIGINT,     -- The capture.
  launch_number INTEGER, -- The launch.
  core_name VARCHAR,     -- The core, such as `core0.veccore1`.
  pipe VARCHAR,          -- The pipe, named as in `block_cycles`.
  -- An instruction is `work`, a `set` of a flag, or a wait: `pipe_flag`, `cross_core_flag` or
  -- `barrier`. A5 also has `busy` stretches of a pipe, and a user's `region` and `mark`.
  role VARCHAR,
  name VARCHAR,          -- The instruction's mnemonic, or what else it is called.
  address BIGINT,        -- The instruction.
  flag_pipe VARCHAR,     -- The pipe at the other end of its flag.
  flag_id INTEGER,       -- The flag that it sets or waits for.
  start_cycle BIGINT,    -- When it began, on its core's clock.
  cycles BIGINT          -- How long it lasted.
)
