-- How long `GetNext` waited for input that is queued on the device, and how much was queued.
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
  -- Counts the capture's waits from 1, device by device.
  row_number() OVER (PARTITION BY capture_id ORDER BY device_id, reading_index) AS wait_number,
  {{ columns.device('waited') }},
  -- Items in the queue. At 0 the device is waiting for the host.
  waited.item_count AS queue_size,
  {{ columns.times('(waited.at_ns - waited.wait_ns)', 'waited.wait_ns', 'host.start_ns') }},
  {{ columns.step('waited') }}
FROM waits AS waited
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
