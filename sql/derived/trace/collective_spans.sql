-- The Communication process: ops, a lane for each group.
-- Grain: one row per span.
-- Key: capture_id, span_id.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'macros/trace.sql' as trace with context %}
SELECT
  {{ trace.span(
    'collective', 'collective_index', 'Communication', 'device_id', 'group_tid',
    'op.name', trace.string('op.name'), 'op.start_ns', 'op.duration_ns'
  ) }},
  -- The span's details, as a JSON object.
  json_object(
    'rank_size', coalesce(rank_count, 0),
    'connection_id', call_index,
    'model id', coalesce(model_id, {{ codes.NONE }}),
    'data_type', coalesce(data_type, 'N/A'),
    'alg_type', coalesce(algorithm, 'N/A'),
    'count', element_count,
    'relay', CASE WHEN is_relayed THEN 'yes' ELSE 'no' END,
    'retry', CASE WHEN is_retried THEN 'yes' ELSE 'no' END
  )::VARCHAR AS args
FROM {{ ref('sources.msprof.communication.collectives') }} AS op
JOIN {{ ref('derived.trace.group_lanes') }} AS lane USING (capture_id, device_id, group_hash, is_fused)
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
