-- The launches that have a trace: those of MC2 kernels, and those whose kernel wrote time stamps.
-- Grain: one row per such launch.
-- Key: capture_id, launch_number.
-- Storage: temporary.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
WITH
  stamped AS (
    SELECT DISTINCT {{ blocks.LAUNCH }} FROM {{ ref('sources.msprof_op.trace.stamps') }}
  )

SELECT launch.*
FROM {{ ref('sources.msprof_op.launches.launch_settings') }} AS launch
LEFT JOIN stamped USING ({{ blocks.LAUNCH }})
WHERE origin_tick IS NOT NULL AND (communication = 'MC2' OR stamped.launch_number IS NOT NULL)
