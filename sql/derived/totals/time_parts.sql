-- The sweep, added up into five parts that do not overlap.
-- Grain: one row per device and step, and one for the device's time outside steps.
-- Key: capture_id, device_id, step_index.
-- Storage: stored.
-- Needs: core.tasks.
{% macro time_when(condition) -%}
sum(CASE WHEN {{ condition }} THEN duration_ns ELSE 0 END)::BIGINT
{%- endmacro %}
WITH
  stretches AS (
    SELECT *, is_computing OR is_running_unnamed AS computes
    FROM {{ ref('derived.timeline.activity') }}
    WHERE is_in_window
  )

SELECT
  capture_id,
  device_id,
  step_index,
  min(start_ns) AS start_ns,
  sum(duration_ns)::BIGINT AS whole_ns,
  {{ time_when('computes AND NOT is_communicating') }} AS compute_ns,
  {{ time_when('computes AND is_communicating') }} AS overlapped_ns,
  {{ time_when('is_communicating AND NOT computes') }} AS exposed_ns,
  {{ time_when('is_copying AND NOT (computes OR is_communicating)') }} AS copy_ns,
  {{ time_when('NOT (computes OR is_communicating OR is_copying)') }} AS idle_ns
FROM stretches
GROUP BY capture_id, device_id, step_index
