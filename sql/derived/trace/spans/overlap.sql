-- The Overlap Analysis process: when a device computed, communicated, or did neither.
-- Grain: one row per span.
-- Key: none.
{% import 'macros/trace.sql' as trace %}
WITH
  op_spans AS (
    SELECT capture_id, device_id, min(start_ns) AS first_ns, max(start_ns + duration_ns) AS last_ns
    FROM {{ ref('derived.timeline.activity') }} AS activity
    SEMI JOIN (FROM {{ ref('core.devices') }} WHERE has_overlap_within_ops) AS device
      USING (capture_id, device_id)
    WHERE is_computing OR is_communicating
    GROUP BY ALL
  ),

  lane_states AS (
    SELECT
      capture_id,
      device_id,
      start_ns,
      {% for _, condition in trace.OVERLAP_LANES %}
      duration_ns IS NOT NULL AND {{ condition }} AS is_on_{{ loop.index0 }},
      {% endfor %}
    FROM {{ ref('derived.timeline.activity') }}
    SEMI JOIN {{ ref('derived.trace.working_devices') }} AS device USING (capture_id, device_id)
  ),

  -- A lane's span runs from where it turns on to the next row in which it is off.
  reaches AS (
    SELECT
      capture_id,
      device_id,
      start_ns,
      {% for _ in trace.OVERLAP_LANES %}
      {% set on = 'is_on_' ~ loop.index0 %}
      CASE
        WHEN {{ on }} AND NOT lead({{ on }}, 1, false) OVER backwards
          THEN min(CASE WHEN NOT {{ on }} THEN start_ns END) OVER backwards
      END AS end_{{ loop.index0 }},
      {% endfor %}
    FROM lane_states
    WINDOW backwards AS (
      PARTITION BY capture_id, device_id ORDER BY start_ns DESC ROWS UNBOUNDED PRECEDING
    )
  ),

  spans AS (
    {% for name, _ in trace.OVERLAP_LANES %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT
      capture_id, device_id, {{ loop.index0 }} AS lane, '{{ name }}' AS name, start_ns,
      end_{{ loop.index0 }} AS end_ns
    FROM reaches
    WHERE end_{{ loop.index0 }} IS NOT NULL
    {% endfor %}
  )

SELECT
  capture_id,
  device_id,
  pid,
  lane::BIGINT AS tid,
  name,
  '"' || name || '"' AS name_json,
  start_ns,
  end_ns - start_ns AS duration_ns,
  '{}' AS args
FROM spans
JOIN {{ trace.process('Overlap Analysis') }} AS process USING (capture_id, device_id)
LEFT JOIN op_spans USING (capture_id, device_id)
WHERE first_ns IS NULL OR start_ns >= first_ns AND end_ns <= last_ns
