-- The types of call that no dictionary names.
-- Grain: one row per type of a level.
-- Key: capture_id, level, type.
FROM (
  SELECT DISTINCT capture_id, level, type FROM {{ ref('sources.msprof.host.call_names') }}
) AS used
ANTI JOIN {{ ref('sources.msprof.metadata.type_names') }} AS known USING (capture_id, level, type)
