-- The hardware's counts for the blocks that the user asked to see.
-- Grain: one row per block, core, pass and slot that counted.
-- Key: capture_id, launch_number, block_id, core, sub_block_id, pass, slot.
CREATE TABLE block_counters (
  -- The capture.
  capture_id BIGINT,
  -- The launch.
  launch_number INTEGER,
  -- As in `launches`. It is repeated so that a filter on it spares working out other rows.
  kernel_name VARCHAR,
  -- The block. On a chip that counts all blocks together, it is 0.
  block_id INTEGER,
  -- The kind of core: `cube` or `vector`; `core` on a chip with one kind.
  core VARCHAR,
  -- Tells a mix kernel's two vector cores apart; else 0.
  sub_block_id INTEGER,
  -- The run of the kernel that counted it.
  pass INTEGER,
  -- The counter that counted it, from 0.
  slot INTEGER,
  -- The event's number in the chip's manual, which users look it up by.
  event_id INTEGER,
  -- Whether the event is a guess, or unknown.
  is_guess BOOLEAN,
  -- The count.
  value BIGINT
)
