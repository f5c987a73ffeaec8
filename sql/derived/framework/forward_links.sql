-- The forward range of each backward one: the last before it with its sequence number.
-- Grain: one row per backward range that has one.
-- Key: capture_id, range_index.
-- Storage: temporary.
-- Needs: core.ranges.
WITH
  numbered AS (
    SELECT capture_id, range_index, thread_id, start_ns, sequence_number, forward_thread
    FROM {{ ref('core.ranges') }}
    WHERE sequence_number >= 0
  ),

  forwards AS (
    SELECT capture_id, thread_id, sequence_number, start_ns, min(range_index) AS range_index
    FROM numbered
    WHERE forward_thread IS NULL
    GROUP BY ALL
  ),

  backwards AS (
    FROM numbered WHERE forward_thread IS NOT NULL
  ),

  thread_numbers AS (
    SELECT *, count(*) OVER (PARTITION BY capture_id, thread_id) AS number_count
    FROM (SELECT DISTINCT capture_id, thread_id, sequence_number FROM forwards)
  ),

  -- Each thread counts for itself, and recomputation runs forward ops on the autograd thread. The
  -- records name the forward thread only by PyTorch's number, so it is the one that fits best.
  forward_threads AS (
    SELECT capture_id, forward_thread, thread_id AS forward_thread_id
    FROM (SELECT DISTINCT capture_id, forward_thread, sequence_number FROM backwards)
    JOIN thread_numbers USING (capture_id, sequence_number)
    GROUP BY capture_id, forward_thread, thread_id, number_count
    QUALIFY row_number() OVER (
      PARTITION BY capture_id, forward_thread ORDER BY count(*) DESC, number_count, thread_id
    ) = 1
  )

SELECT backward.capture_id, backward.range_index, forward.range_index AS forward_index
FROM (FROM backwards JOIN forward_threads USING (capture_id, forward_thread)) AS backward
ASOF JOIN forwards AS forward
  ON backward.capture_id = forward.capture_id
  AND backward.forward_thread_id = forward.thread_id
  AND backward.sequence_number = forward.sequence_number
  AND backward.start_ns >= forward.start_ns
