-- The sweep, added up into five parts that do not overlap. Where the files leave out some of the
-- work, the parts are the profiler's own totals, or unknown.
-- Grain: one row per device and step, and one for the device's time outside steps.
-- Key: capture_id, device_id, step_index.
-- Storage: stored.
-- Needs: core.tasks or core.step_totals.
{% macro time_when(condition) -%}
sum(CASE WHEN {{ condition }} THEN duration_ns ELSE 0 END)::BIGINT
{%- endmacro %}
WITH
  stretches AS (
    SELECT *, is_computing OR is_running_unnamed AS computes
    FROM {{ ref('derived.timeline.activity') }}
    WHERE is_in_window
  ),

  swept AS (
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
  ),

  without_copies AS (
    SELECT capture_id, true AS lacks_copies
    FROM {{ ref('core.capabilities') }}
    WHERE capability = 'lacks_copies'
  ),

  numbered_steps AS (
    SELECT capture_id, device_id, step_id, step_index
    FROM {{ ref('derived.steps.steps') }}
    WHERE source = 'profiler_step'
  ),

  stated AS (
    SELECT
      capture_id,
      device_id,
      step_index,
      sum(compute_ns + overlapped_ns + exposed_ns + free_ns)::BIGINT AS whole_ns,
      {% for part in 'compute_ns', 'overlapped_ns', 'exposed_ns' %}
      sum({{ part }})::BIGINT AS {{ part }},
      {% endfor %}
      sum(free_ns)::BIGINT AS idle_ns
    FROM {{ ref('core.step_totals') }} AS totals
    SEMI JOIN {{ ref('derived.timeline.partial_captures') }} AS partial USING (capture_id)
    LEFT JOIN numbered_steps USING (capture_id, device_id, step_id)
    GROUP BY capture_id, device_id, step_index
  ),

  unknown AS (
    SELECT capture_id, device_id, step_index
    FROM {{ ref('core.devices') }} AS device
    SEMI JOIN {{ ref('derived.timeline.partial_captures') }} AS partial USING (capture_id)
    ANTI JOIN stated USING (capture_id, device_id)
    LEFT JOIN {{ ref('derived.steps.steps') }} AS step USING (capture_id, device_id)
  )

SELECT swept.* REPLACE (CASE WHEN lacks_copies IS NULL THEN copy_ns END AS copy_ns)
FROM swept
LEFT JOIN without_copies USING (capture_id)
UNION ALL BY NAME
FROM stated
UNION ALL BY NAME
FROM unknown
