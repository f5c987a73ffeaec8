-- The chosen time of each device, in stretches that do not touch.
-- Storage: temporary.
{% import 'commands/macros/choice.sql' as chosen %}
WITH
  slices AS (
    {% if choice.is_by_step %}
    SELECT
      capture_id, device_id, start_ns, end_ns,
      coalesce(start_ns > lag(end_ns) OVER in_order, true) AS opens_span
    FROM {{ ref('derived.timeline.step_slices') }} AS slice
    SEMI JOIN {{ ref('commands.chosen.derived.steps.steps') }} AS step
      USING (capture_id, step_index)
    WINDOW in_order AS (PARTITION BY capture_id, device_id ORDER BY start_ns, end_ns)
    {% else %}
    SELECT
      capture_id, device_id, NULL::BIGINT AS start_ns, NULL::BIGINT AS end_ns, true AS opens_span
    FROM {{ ref('core.devices') }}
    {% endif %}
  ),

  numbered AS (
    SELECT
      *,
      sum(opens_span::INTEGER) OVER (PARTITION BY capture_id, device_id ORDER BY start_ns, end_ns)
        AS span_number
    FROM slices
  )

SELECT
  capture_id, device_id,
  greatest(min(start_ns), {{ chosen.from_ns(choice, 'origin_ns') }}) AS from_ns,
  least(max(end_ns), {{ chosen.until_ns(choice, 'origin_ns') }}) AS until_ns
FROM numbered
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
GROUP BY capture_id, device_id, origin_ns, span_number
HAVING from_ns < until_ns
