-- Iterations with their phases, a lane for each model, and the steps that have no span
-- on the host: those of `--step-marker`, and those that only a table numbers.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Needs: core.iterations or derived.steps.steps.
{% import 'macros/clock.sql' as clock %}
{% import 'macros/trace.sql' as trace %}
{% macro stamp(ns) -%}
CASE WHEN {{ ns }} IS NOT NULL THEN concat({{ clock.epoch_micros(ns) }}) ELSE 'N/A' END
{%- endmacro %}
WITH
  iterations AS (
    SELECT
      *,
      {{ trace.FIRST_MODEL_LANE }}
        + CASE WHEN NOT is_marked AND model_id < {{ 2 ** 20 }} THEN model_id ELSE -1 END AS lane,
      {{ stamp('forward_start_ns') }} AS forward_start,
      {{ stamp('backward_end_ns') }} AS backward_end,
      {{ stamp('end_ns') }} AS iteration_end
    FROM {{ ref('core.iterations') }}
    WHERE source = 'step_point'
  ),

  reduces AS (
    SELECT
      capture_id, device_id, lane, iteration_id,
      generate_subscripts(reduces, 1) - 1 AS position,
      unnest(reduces, recursive := true)
    FROM iterations
  ),

  parts AS (
    SELECT
      capture_id, device_id, lane, 'Iteration ' || iteration_id AS name, start_ns, end_ns,
      json_object(
        'Iteration ID', iteration_id, 'FP Start', forward_start, 'BP End', backward_end,
        'Iteration End', iteration_end, 'Iteration Time(us)', (end_ns - start_ns) / 1000
      ) AS args
    FROM iterations
    UNION ALL
    SELECT
      capture_id, device_id, lane, 'FP_BP Time ' || iteration_id, forward_start_ns, backward_end_ns,
      json_object(
        'Iteration ID', iteration_id, 'FP Start', forward_start, 'BP End', backward_end,
        'FP_BP Time(us)', (backward_end_ns - forward_start_ns) / 1000
      )
    FROM iterations
    UNION ALL
    SELECT
      capture_id, device_id, lane, 'Iteration Refresh ' || iteration_id, backward_end_ns, end_ns,
      json_object(
        'Iteration ID', iteration_id, 'BP End', backward_end, 'Iteration End', iteration_end,
        'Iteration Refresh(us)', (end_ns - backward_end_ns) / 1000
      )
    FROM iterations
    UNION ALL
    SELECT
      capture_id, device_id, lane, concat_ws('_', 'Reduce', iteration_id, position),
      start_ns, start_ns + duration_ns,
      json_object(
        'Iteration ID', iteration_id,
        'Reduce Start ' || position, {{ stamp('start_ns') }},
        'Reduce End ' || position, {{ stamp('start_ns + duration_ns') }}
      )
    FROM reduces
    UNION ALL
    SELECT
      capture_id, device_id, {{ trace.FIRST_MODEL_LANE - 1 }}, 'Step ' || step_id, start_ns, end_ns,
      json_object('Step ID', step_id, 'Marked By', name)
    FROM {{ ref('derived.steps.steps') }} AS step
    JOIN (SELECT capture_id, step_marker FROM {{ ref('core.captures') }}) AS capture
      USING (capture_id)
    WHERE CASE source
      WHEN 'profiler_step' THEN marked_ns IS NULL
      ELSE source <> 'step_point' AND step_marker IS NOT NULL
    END
  ),

  numbered AS (
    SELECT
      *,
      row_number() OVER (PARTITION BY capture_id ORDER BY device_id, lane, start_ns, name) AS part
    FROM parts
    WHERE start_ns <= end_ns
  )

SELECT
  capture_id,
  {{ trace.span_id('step', 'part') }} AS span_id,
  pid,
  lane AS tid,
  name,
  {{ trace.string('name') }} AS name_json,
  start_ns,
  end_ns - start_ns AS duration_ns,
  args::VARCHAR AS args
FROM numbered
JOIN {{ trace.process('Ascend Hardware') }} AS process USING (capture_id, device_id)
