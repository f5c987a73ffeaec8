-- The lanes that `export --devices` and `--lanes` leave. A counter's process counts as one lane.
-- Grain: one row per such lane.
-- Key: capture_id, pid, tid.
{% import 'macros/trace.sql' as trace with context %}
WITH
  lanes AS (
    SELECT capture_id, pid, tid, thread_name FROM {{ ref('derived.trace.lanes') }}
    UNION
    SELECT capture_id, pid, 0, NULL FROM {{ ref('derived.trace.counter_points') }}
  ),

  named AS (
    SELECT lanes.*, {{ trace.process_name('lanes.pid') }} AS process_name, lanes.pid & 31 AS side
    FROM lanes
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
    UNION ALL
    SELECT capture_id, pid, tid, thread_name, process_name, {{ trace.HOST }}
    FROM {{ ref('derived.trace.torch_lanes') }}
  )

SELECT capture_id, pid, tid
FROM named
WHERE true
  {% if options.cut.devices %}
  AND (side = {{ trace.HOST }} OR {{ trace.is_within('side', options.cut.devices) }})
  {% endif %}
  {% if options.cut.lanes %}
  AND (
    {% for pattern in options.cut.lanes | map('literal') %}
    {{ 'OR ' if not loop.first }}process_name GLOB {{ pattern }}
    -- An extra lane goes with its own.
    OR regexp_replace(thread_name, ' \(\d+\)$', '') GLOB {{ pattern }}
    {% endfor %}
  )
  {% endif %}
