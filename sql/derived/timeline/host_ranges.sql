-- The named stretches of a program's own time. A Python thread that runs no op, such as a
-- watchdog's, says nothing about the device.
-- Grain: one row per marker range, PyTorch range, Python call or garbage collection.
-- Key: none.
{% import 'macros/torch.sql' as torch %}
SELECT capture_id, message AS name, start_ns, start_ns + duration_ns AS end_ns
FROM {{ ref('sources.msprof.host.markers') }}
UNION ALL
SELECT op.capture_id, names.text, start_ns, end_ns
FROM {{ ref('derived.framework.ranges') }} AS op
{{ torch.join_text('names', 'op', 'name_id') }}
UNION ALL
SELECT capture_id, names.name, start_ns, end_ns
FROM {{ ref('sources.torch_npu.python.calls') }} AS frame
SEMI JOIN (SELECT DISTINCT capture_id, thread_id FROM {{ ref('derived.framework.ranges') }}) AS op
  USING (capture_id, thread_id)
JOIN {{ ref('sources.torch_npu.python.tracer_names') }} AS names USING (capture_id, key)
UNION ALL
SELECT capture_id, 'garbage collection', start_ns, end_ns
FROM {{ ref('sources.torch_npu.python.garbage_collections') }}
