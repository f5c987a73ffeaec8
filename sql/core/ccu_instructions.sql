-- The loop groups and the waits that a 950's collective units ran.
-- Grain: one row per execution.
-- Key: capture_id, instruction_index.
CREATE TABLE ccu_instructions (
  capture_id BIGINT,        -- The capture.
  instruction_index BIGINT, -- Identifies it in its capture.
  device_id INTEGER,        -- The device's number on its host.
  die_id INTEGER,           -- The die whose unit ran it.
  stream_id INTEGER,        -- The stream of the task that it is a part of.
  task_id BIGINT,           -- That task's number.
  mission VARCHAR,          -- The name of that task's program.
  instruction_id INTEGER,   -- Its place in the unit's program.
  is_wait BOOLEAN,          -- Whether it waits for signals. Otherwise it is a loop group.
  start_ns BIGINT,          -- When it began.
  duration_ns BIGINT,       -- How long it ran.
  peers VARCHAR,            -- The ranks at the other ends of its channels, joined by commas.
  channels VARCHAR,         -- Those channels, likewise.
  size_bytes BIGINT,        -- The size of a loop group's input.
  reduce_op VARCHAR,        -- How it reduces, if it does.
  input_type VARCHAR,       -- The element type that it then reads.
  output_type VARCHAR,      -- The element type that it then writes.
  mask BIGINT,              -- A bit for each signal that a wait is for.
  signals_ns BIGINT[],      -- From its start until the signal of each rank, from rank 0.
  last_rank INTEGER,        -- The rank whose signal came last.
  peak_channel_id INTEGER,  -- Of its channels, the one that has had the longest mean delay so far.
  peak_delay_cycles BIGINT  -- That delay, in cycles of the device's counter.
)
