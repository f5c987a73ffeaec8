-- The profiler's totals of the steps that are chosen whole.
{% import 'commands/macros/choice.sql' as chosen %}
WITH
  whole_steps AS (
    SELECT capture_id, device_id, step_id
    FROM {{ ref('commands.chosen.derived.steps.steps') }} AS step
    JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
    WHERE start_ns >= {{ chosen.from_ns(choice, 'origin_ns') }}
      AND end_ns <= {{ chosen.until_ns(choice, 'origin_ns') }}
  )

FROM {{ ref('core.step_totals') }} AS totals
SEMI JOIN whole_steps USING (capture_id, device_id, step_id)
