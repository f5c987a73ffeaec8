-- The steps, and which of them count. The first warms up. The last may be cut short by the end of
-- the capture, or hold all that the program did after its loop.
-- Grain: one row per side, step and device.
-- Storage: temporary.
SELECT
  side,
  device_key,
  step_key,
  concat_ws(' ', source, regexp_replace(name, '[0-9]+', 'N', 'g')) AS source,
  model_id,
  start_ns,
  duration_ns,
  -- The last step has no pause after it, and takes the one before.
  coalesce(
    lead(start_ns) OVER in_order - start_ns,
    start_ns + duration_ns - lag(start_ns + duration_ns) OVER in_order
  ) AS period_ns,
  row_number() OVER in_order AS position,
  count(*) OVER (PARTITION BY side, device_key) AS step_count,
  {{ 'least(1, step_count - 1)' if warmup is none else warmup }} AS warmup_count,
  position > warmup_count AND (position < step_count OR step_count = warmup_count + 1) AS is_counted
FROM {{ ref('v1.device.steps') }} AS step
SEMI JOIN {{ ref('commands.diff.units') }} AS unit USING (side, device_key)
WHERE task_count > 0 AND duration_ns IS NOT NULL
WINDOW in_order AS (PARTITION BY side, device_key ORDER BY start_ns, step_key)
