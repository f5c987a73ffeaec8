-- The two sides of the framework's task queue.
-- Grain: one row per enqueue or dequeue.
-- Key: capture_id, queue_index.
CREATE TABLE queue_spans (
  capture_id BIGINT,     -- The capture.
  queue_index BIGINT, -- Identifies it in its capture, and grows in the order in which spans ended.
  is_dequeue BOOLEAN,    -- Whether work was taken off the queue, and not put on it.
  correlation_id BIGINT, -- What an enqueue shares with its dequeue.
  name_id INTEGER,       -- Its name, in `texts`.
  thread_id BIGINT,      -- The thread that did it.
  start_ns BIGINT,       -- When it began.
  end_ns BIGINT,         -- When it ended.
  is_spliced BOOLEAN     -- Whether its start is another's, since the records between are lost.
)
