-- Where each device's time went, from its first work to its last. The five parts add up to
-- `duration_ns` exactly, and a device's rows to that whole time.
-- Grain: one row per device and step, and one for the device's time outside steps.
-- Key: device_key, step_key.
-- Version: 1.
{% import 'macros/answers.sql' as answers %}
{% import 'macros/columns.sql' as columns %}
{% macro time_when(condition) -%}
sum(CASE WHEN {{ condition }} THEN duration_ns ELSE 0 END)::BIGINT
{%- endmacro %}
WITH
  stretches AS (
    SELECT *, is_computing OR is_running_unnamed AS computes
    FROM {{ ref('model.activity') }}
    WHERE is_in_window
  ),

  parts AS (
    SELECT
      {{ answers.DEVICE }},
      step_index,
      min(start_ns) AS start_ns,
      sum(duration_ns)::BIGINT AS whole_ns,
      {{ time_when('computes AND NOT is_communicating') }} AS compute_ns,
      {{ time_when('computes AND is_communicating') }} AS overlapped_ns,
      {{ time_when('is_communicating AND NOT computes') }} AS exposed_ns,
      {{ time_when('is_copying AND NOT (computes OR is_communicating)') }} AS copy_ns,
      {{ time_when('NOT (computes OR is_communicating OR is_copying)') }} AS idle_ns
    FROM stretches
    GROUP BY {{ answers.DEVICE }}, step_index
  )

SELECT
  {{ answers.owner() }},
  -- The step; joins `steps`. NULL for the time outside steps, which is all of it if there are none.
  {{ columns.key('step', 'parts', 'step_index') }} AS step_key,
  -- The step's number.
  step.step_id,
  -- When the row's time began, in ns since the Unix epoch.
  parts.start_ns,
  -- When it began, counted from the start of the capture.
  parts.start_ns - owner.origin_ns AS offset_ns,
  -- The whole. A step's time lasts until the next step's begins, so it includes a pause.
  parts.whole_ns AS duration_ns,
  -- A kernel ran, and no communication op.
  parts.compute_ns,
  -- A kernel and a communication op ran at once.
  parts.overlapped_ns AS overlapped_communication_ns,
  -- A communication op ran or waited for its peers, and no kernel ran.
  parts.exposed_ns AS exposed_communication_ns,
  -- Only a copy ran.
  parts.copy_ns,
  -- None of them ran. `idle_gaps` says why.
  parts.idle_ns
FROM parts
{{ answers.join_owner() }}
LEFT JOIN {{ ref('model.steps') }} AS step USING ({{ answers.DEVICE }}, step_index)
