-- The steps that the repeating sequence of ops shows. One that the capture cuts short is left out,
-- and so is what a program does before its loop and after it.
-- Grain: one row per step and device.
-- Key: capture_id, step_index.
-- Storage: temporary.
-- Needs: derived.steps.boundaries.
{% set DEVICE = 'capture_id, device_id' %}
WITH
  work AS MATERIALIZED (
    SELECT
      {{ DEVICE }}, position, start_ns, end_ns, period, first_position, last_position, work_count,
      op.op_code = boundary.op_code AS may_begin,
      boundary.previous_code = -1 AS follows_any,
      op.op_code = boundary.previous_code OR follows_any AS may_end,
      may_begin AND (
        follows_any
        OR op.previous_code = boundary.previous_code AND op.follows_sync = boundary.follows_sync
      ) AS is_cut
    FROM {{ ref('derived.steps.sequence') }} AS op
    JOIN {{ ref('derived.steps.boundaries') }} AS boundary USING ({{ DEVICE }})
    WHERE may_begin OR may_end OR position = work_count - 1
  ),

  -- The first step and the last reach to the capture's edge, or else have the usual length.
  edges AS (
    SELECT
      {{ DEVICE }},
      min(position) FILTER (may_begin AND (
        position = first_position - period
        OR position = 0 AND first_position BETWEEN period * 0.9 AND period * 2
      )) AS opening_position,
      max(position) FILTER (
        may_end AND position = last_position + period - 1
        OR position = work_count - 1 AND work_count - last_position BETWEEN period * 0.95
          AND period * CASE WHEN may_end THEN 2 ELSE 1.05 END
      ) AS closing_position
    FROM work
    GROUP BY ALL
  ),

  last_ends AS (
    SELECT {{ DEVICE }}, greatest(end_ns - 1, start_ns) AS last_ns
    FROM work
    JOIN edges USING ({{ DEVICE }})
    WHERE position = closing_position
  ),

  spans AS (
    SELECT
      {{ DEVICE }}, start_ns,
      coalesce(lead(start_ns) OVER (PARTITION BY {{ DEVICE }} ORDER BY start_ns) - 1, last_ns)
        AS until_ns
    FROM work
    JOIN edges USING ({{ DEVICE }})
    LEFT JOIN last_ends USING ({{ DEVICE }})
    WHERE is_cut OR position = opening_position
  ),

  -- The steps that other devices marked themselves are numbered first.
  taken AS (
    SELECT capture_id, max(iteration_index) AS last_index
    FROM {{ ref('core.iterations') }}
    GROUP BY ALL
  )

SELECT
  {{ DEVICE }},
  row_number() OVER (PARTITION BY {{ DEVICE }} ORDER BY start_ns) AS step_id,
  row_number() OVER (PARTITION BY capture_id ORDER BY device_id, start_ns)
    + coalesce(last_index, 0) AS step_index,
  start_ns,
  -- The latest start of a task in it.
  until_ns
FROM spans
LEFT JOIN taken USING (capture_id)
WHERE until_ns >= start_ns
