-- The two sides of the framework's task queue.
-- Grain: one row per enqueue or dequeue.
-- Key: capture_id, queue_index.
CREATE TABLE queue_spans (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture, and grows in the order in which spans ended.
  queue_index BIGINT,
  -- Whether work was taken off the queue, and not put on it.
  is_dequeue BOOLEAN,
  -- What an enqueue shares with its dequeue.
  correlation_id BIGINT,
  -- Its name, in `texts`.
  name_id INTEGER,
  -- The thread that did it.
  thread_id BIGINT,
  -- When it began.
  start_ns BIGINT,
  -- When it ended.
  end_ns BIGINT,
  -- Whether its start is another's, since the records between are lost.
  is_spliced BOOLEAN
)
