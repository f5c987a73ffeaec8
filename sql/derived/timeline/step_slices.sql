-- A device's time, shared out among its steps without overlap. A pause between two steps belongs to
-- the later one from when the host began it, and until then to the earlier one.
-- Grain: one row per step and device.
-- Key: capture_id, step_index.
-- Needs: derived.steps.steps.
WITH
  begun AS (
    SELECT
      capture_id, device_id, step_index, start_ns, end_ns,
      least(
        start_ns, greatest(coalesce(marked_ns, start_ns), max(end_ns) OVER earlier, backlog_end_ns)
      ) AS from_ns
    FROM {{ ref('derived.steps.steps') }}
    WHERE end_ns >= start_ns
    WINDOW earlier AS (
      PARTITION BY capture_id, device_id
      ORDER BY start_ns, step_index
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
  )

SELECT
  capture_id,
  device_id,
  step_index,
  from_ns AS start_ns,
  coalesce(lead(from_ns) OVER so_far, max(end_ns) OVER so_far) AS end_ns
FROM begun
WINDOW so_far AS (
  PARTITION BY capture_id, device_id ORDER BY start_ns, step_index ROWS UNBOUNDED PRECEDING
)
