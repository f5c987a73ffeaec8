-- The hardware's counts for the blocks that the user asked to see.
-- Grain: one row per block, core, pass and slot that counted.
-- Key: capture_id, launch_number, block_id, core, sub_block_id, pass, slot.
CREATE TABLE block_counters (
  capture_id BIGINT,     -- The capture.
  launch_number INTEGER, -- The launch.
  -- As in `launches`. It is repeated so that a filter on it spares working out other rows.
  kernel_name VARCHAR,
  block_id INTEGER,      -- The block. On a chip that counts all blocks together, it is 0.
  core VARCHAR,          -- The kind of core: `cube` or `vector`; `core` on a chip with one kind.
  sub_block_id INTEGER,  -- Tells a mix kernel's two vector cores apart; else 0.
  pass INTEGER,          -- The run of the kernel that counted it.
  slot INTEGER,          -- The counter that counted it, from 0.
  event_id INTEGER,      -- The event's number in the chip's manual, which users look it up by.
  is_guess BOOLEAN,      -- Whether the event is a guess, or unknown.
  value BIGINT           -- The count.
)
