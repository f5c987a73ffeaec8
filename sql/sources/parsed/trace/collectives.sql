-- The communication ops, on a lane for each group.
-- Grain: one row per op.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.parsed_events.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/trace.sql' as trace %}
SELECT
  capture_id,
  row_index,
  device_id,
  name,
  start_ns,
  duration_ns,
  {{ parsed.id('connection_id', 2 ** 62) }} AS connection_id,
  {{ parsed.id('event.model_id') }} AS model_id,
  lane.group_name,
  lane.group_lane,
  lane.is_fused,
  {{ parsed.known('data_type') }} AS data_type,
  {{ parsed.known('algorithm') }} AS algorithm,
  {{ parsed.id('element_count', 2 ** 62) }} AS element_count,
  nullif(rank_count, 0) AS rank_count,
  relay = 'yes' AS is_relayed,
  retry = 'yes' AS is_retried
FROM {{ trace.events("phase = 'X' AND link IS NULL AND category IS NULL") }} AS event
LEFT JOIN {{ ref('sources.parsed.trace.lanes') }} AS lane USING (capture_id, pid, tid)
WHERE coalesce(process_role = 'communication', algorithm IS NOT NULL)
  AND lane.plane_id IS NULL
  AND transport IS NULL
