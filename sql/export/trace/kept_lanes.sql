-- The lanes that `export --devices` and `--lanes` leave. A counter's process counts as one lane.
-- Grain: one row per such lane.
-- Key: capture_id, pid, tid.
-- Storage: temporary.
{% import 'macros/ranges.sql' as ranges %}
WITH
  lanes AS (
    SELECT capture_id, pid, tid, thread_name FROM {{ ref('derived.trace.lanes') }}
    UNION
    SELECT capture_id, pid, 0, NULL FROM {{ ref('derived.trace.counter_values') }}
    {% if options.critical_path %}
    UNION
    SELECT capture_id, pid, tid, thread_name FROM {{ ref('export.trace.critical_path') }}
    {% endif %}
  )

SELECT capture_id, pid, tid
FROM lanes
JOIN {{ ref('derived.trace.processes') }} AS process USING (capture_id, pid)
WHERE (device_id IS NULL OR {{ ranges.is_within('device_id', options.cut.devices) }})
  {% if options.cut.lanes %}
  AND (
    {% for pattern in options.cut.lanes | map('literal') %}
    {{ 'OR ' if not loop.first }}process_name GLOB {{ pattern }}
    -- An extra lane goes with its own.
    OR regexp_replace(thread_name, ' \(\d+\)$', '') GLOB {{ pattern }}
    {% endfor %}
  )
  {% endif %}
