-- The stretches of time that `export --window` and `--steps` leave. Steps reach back to the first
-- launch of their tasks.
-- Grain: one row per range of steps, or one for the window.
-- Key: none.
-- Storage: temporary.
{% import 'macros/ranges.sql' as ranges %}
{% set start_ns, end_ns = options.cut.window or (none, none) %}
WITH
  {% if options.cut.steps %}
  launches AS (
    SELECT capture_id, step_index, min(start_ns - queued_ns) AS launched_ns
    FROM {{ ref('derived.tasks') }}
    WHERE NOT is_replay
    GROUP BY ALL
  ),

  stretches AS (
    SELECT
      capture_id,
      min(least(start_ns, marked_ns, launched_ns)) AS first_ns,
      max(end_ns) AS last_ns
    FROM {{ ref('derived.steps.steps') }} AS step
    LEFT JOIN launches USING (capture_id, step_index)
    JOIN (VALUES {{ options.cut.steps | join(', ') }}) AS chosen (first_id, last_id)
      ON step_id BETWEEN first_id AND last_id
    WHERE {{ ranges.is_within('device_id', options.cut.devices) }}
    GROUP BY capture_id, first_id, last_id
  )
  {% else %}
  stretches AS (
    SELECT capture_id, 0::BIGINT AS first_ns, max(last_ns) AS last_ns
    FROM (
      SELECT capture_id, last_ns FROM {{ ref('derived.trace.home_lanes') }}
      UNION ALL
      SELECT capture_id, start_ns FROM {{ ref('derived.trace.counter_values') }}
    )
    GROUP BY ALL
  )
  {% endif %}

SELECT
  capture_id,
  greatest(first_ns, host.start_ns + {{ 'NULL' if start_ns is none else start_ns }}) AS from_ns,
  least(last_ns, host.start_ns + {{ 'NULL' if end_ns is none else end_ns }}) AS to_ns
FROM stretches
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
WHERE from_ns <= to_ns
