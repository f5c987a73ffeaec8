-- How long the `GetNext` operator waited for input data from the queue on the device, and how many
-- items were in the queue.
-- Grain: one row per wait.
-- Key: capture_id, wait_number.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  waits AS (
    SELECT
      reading.*,
      CASE WHEN reading.at_ns <= step.end_ns THEN step.step_index END AS step_index
    FROM (FROM {{ ref('core.queue_readings') }} WHERE is_wait) AS reading
    ASOF LEFT JOIN {{ ref('derived.steps.steps') }} AS step
      ON reading.capture_id = step.capture_id
      AND reading.device_id = step.device_id
      AND reading.at_ns >= step.start_ns
  )

SELECT
  {{ columns.capture_id('waited') }},
  -- The number of the wait within the capture, starting at 1. The waits are numbered device by
  -- device.
  row_number() OVER (PARTITION BY capture_id ORDER BY device_id, reading_index) AS wait_number,
  {{ columns.device('waited') }},
  -- The number of items in the queue: `Queue Size` in msprof's `aicpu_mi.csv`. 0 means that the
  -- device is waiting for the host.
  waited.item_count AS queue_size,
  {{ columns.times('(waited.at_ns - waited.wait_ns)', 'waited.wait_ns', 'host.start_ns') }},
  {{ columns.step('waited') }}
FROM waits AS waited
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
