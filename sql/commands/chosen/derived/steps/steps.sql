-- The chosen steps that reach into the window.
-- Storage: temporary.
{% import 'commands/macros/choice.sql' as chosen %}
SELECT step.*
FROM {{ ref('derived.steps.steps') }} AS step
LEFT JOIN {{ ref('derived.timeline.step_slices') }} AS slice USING (capture_id, step_index)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
WHERE {{ chosen.has_step(choice) }}
  AND coalesce(slice.end_ns, step.end_ns) > {{ chosen.from_ns(choice, 'host.start_ns') }}
  AND coalesce(slice.start_ns, step.start_ns) < {{ chosen.until_ns(choice, 'host.start_ns') }}
