-- The steps, and which of them count. The first warms up. The last may be cut short by the end of
-- the capture, or hold all that the program did after its loop.
-- Grain: one row per side, step and device.
-- Storage: temporary.
WITH
  steps AS (
    FROM {{ ref('v1.device.steps') }} AS step
    SEMI JOIN {{ ref('commands.diff.units') }} AS unit USING (side, device_key)
    WHERE task_count > 0 AND duration_ns IS NOT NULL
  ),

  {% if basis.is_by_operator or not basis.has_copies %}
  -- A step reaches to its first and last task of any kind, and here only one side has some kinds.
  extents AS (
    SELECT side, step_key, min(start_ns) AS first_ns, max(start_ns + duration_ns) AS last_ns
    FROM {{ ref('commands.diff.work') }}
    GROUP BY ALL
  ),

  timed AS (
    SELECT
      steps.* REPLACE (
        coalesce(first_ns, start_ns) AS start_ns,
        coalesce(last_ns - first_ns, duration_ns) AS duration_ns
      )
    FROM steps
    LEFT JOIN extents ON steps.side = extents.side AND steps.step_key = extents.step_key
      AND source <> 'step_point'
    -- A step with none of that work is dropped, unless all are like that.
    QUALIFY first_ns IS NOT NULL OR count(first_ns) OVER (PARTITION BY steps.side, device_key) = 0
  )
  {% else %}
  timed AS (
    FROM steps
  )
  {% endif %}

SELECT
  side,
  device_key,
  step_key,
  -- A table has the profiler's steps without their names.
  CASE
    WHEN source = 'profiler_step' THEN source
    ELSE concat_ws(' ', source, regexp_replace(name, '[0-9]+', 'N', 'g'))
  END AS source,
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
FROM timed
WINDOW in_order AS (PARTITION BY side, device_key ORDER BY start_ns, step_key)
