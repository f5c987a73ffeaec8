-- The collectives, each with its process and the first lane of its group.
-- Grain: one row per collective.
-- Key: capture_id, collective_index.
{% import 'macros/trace.sql' as trace %}
SELECT op.*, pid, group_tid
FROM (SELECT * REPLACE (coalesce(group_id, 0) AS group_id) FROM {{ ref('core.collectives') }}) AS op
JOIN {{ ref('derived.trace.group_lanes') }} AS lane
  USING (capture_id, device_id, group_id, is_fused)
JOIN {{ trace.process('Communication') }} AS process USING (capture_id, device_id)
