-- The iterations that devices' step points mark out. One that lacks its start or end is left out.
-- Into: core.iterations.
-- Needs: raw.ts_step_point or raw.ts_wide_step_point or raw.aicpu_step_point.
{% set MODEL_START, MODEL_END, FORWARD_START, BACKWARD_END, ITERATION_END = range(5) %}
{% set FIRST_REDUCE, LAST_REDUCE, STEP_START, STEP_END = 10000, 19999, 60000, 60001 %}
{% set model = 'capture_id, device_id, model_id' %}
WITH
  points AS (
    SELECT
      *,
      count(*) FILTER (point_id = {{ MODEL_START }}) OVER so_far AS starts,
      starts - count(*) FILTER (point_id = {{ MODEL_END }}) OVER so_far AS open_runs,
      row_number() OVER (PARTITION BY {{ model }}, point_id ORDER BY at_ns) AS turn,
      count(*) OVER (PARTITION BY {{ model }}, point_id) AS turn_count
    FROM {{ ref('sources.msprof.device.step_points') }}
    WHERE point_id <= {{ ITERATION_END }}
      OR point_id BETWEEN {{ FIRST_REDUCE }} AND {{ LAST_REDUCE }}
    WINDOW so_far AS (
      PARTITION BY {{ model }} ORDER BY at_ns, point_id = {{ MODEL_START }}, point_id DESC
      ROWS UNBOUNDED PRECEDING
    )
  ),

  -- Where a model starts again before it has ended, its runs pass each point in turn.
  runs AS (
    SELECT
      *,
      CASE
        WHEN max(open_runs) OVER same_model > 1
          AND min(turn_count) OVER same_model = max(turn_count) OVER same_model
          AND bool_or(point_id = {{ MODEL_END }}) OVER same_model
          THEN turn
        ELSE starts
      END AS run
    FROM points
    WINDOW same_model AS (PARTITION BY {{ model }})
  ),

  -- A model can loop on the device, so one run has a lap for each end of an iteration.
  laps AS (
    SELECT
      *,
      count(*) FILTER (point_id = {{ ITERATION_END }}) OVER before AS lap,
      max(at_ns) FILTER (point_id IN ({{ MODEL_START }}, {{ ITERATION_END }})) OVER before
        AS opened_ns,
      CASE
        WHEN point_id >= {{ FIRST_REDUCE }} AND point_id % 2 = 0
          THEN lead(CASE WHEN point_id % 2 = 1 THEN at_ns END) OVER reduces_of_stream
      END AS reduce_end_ns
    FROM runs
    WINDOW before AS (
      PARTITION BY {{ model }}, run ORDER BY at_ns, point_id
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ), reduces_of_stream AS (
      PARTITION BY {{ model }}, run, stream_id, point_id >= {{ FIRST_REDUCE }} ORDER BY at_ns
    )
  ),

  closed AS (
    SELECT
      {{ model }},
      max(opened_ns) AS start_ns,
      coalesce(
        min(at_ns) FILTER (point_id = {{ ITERATION_END }}),
        min(at_ns) FILTER (point_id = {{ MODEL_END }} AND lap = 0)
      ) AS end_ns,
      min(at_ns) FILTER (point_id = {{ FORWARD_START }}) AS forward_start_ns,
      max(at_ns) FILTER (point_id = {{ BACKWARD_END }}) AS backward_end_ns,
      list({'start_ns': at_ns, 'duration_ns': reduce_end_ns - at_ns} ORDER BY stream_id, at_ns)
        FILTER (reduce_end_ns IS NOT NULL) AS reduces
    FROM laps
    GROUP BY {{ model }}, run, lap
  ),

  marked AS (
    SELECT
      {{ model }},
      TRY_CAST(iteration AS BIGINT) AS iteration_id,
      at_ns AS start_ns,
      lead(CASE point_id WHEN {{ STEP_END }} THEN at_ns END) OVER (
        PARTITION BY {{ model }}, iteration ORDER BY at_ns, point_id
      ) AS end_ns
    FROM {{ ref('sources.msprof.device.step_points') }}
    WHERE point_id IN ({{ STEP_START }}, {{ STEP_END }})
    QUALIFY point_id = {{ STEP_START }} AND end_ns IS NOT NULL
  ),

  every AS (
    SELECT *, row_number() OVER (PARTITION BY {{ model }} ORDER BY end_ns) AS iteration_id
    FROM closed
    WHERE start_ns <= end_ns
    UNION ALL BY NAME
    SELECT *, true AS is_marked FROM marked
  )

SELECT
  every.* REPLACE (coalesce(is_marked, false) AS is_marked),
  names.model_name,
  row_number() OVER (
    PARTITION BY every.capture_id ORDER BY every.device_id, every.end_ns, model_id, iteration_id
  ) AS iteration_index,
  earlier.end_ns AS previous_end_ns
FROM every
LEFT JOIN {{ ref('sources.msprof.graphs.model_names') }} AS names USING (capture_id, model_id)
ASOF LEFT JOIN (SELECT DISTINCT capture_id, device_id, end_ns FROM every) AS earlier
  ON every.capture_id = earlier.capture_id
  AND every.device_id = earlier.device_id
  AND every.forward_start_ns >= earlier.end_ns
