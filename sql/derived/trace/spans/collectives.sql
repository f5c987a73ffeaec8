-- The Communication process: collectives, a lane for each group.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Needs: core.collectives.
{% import 'macros/trace.sql' as trace %}
WITH
  named AS (
    SELECT * REPLACE (coalesce(name, kind, 'N/A') AS name)
    FROM {{ ref('derived.trace.laned_collectives') }}
  )

SELECT
  capture_id,
  {{ trace.span_id('collective', 'collective_index') }} AS span_id,
  pid,
  group_tid AS tid,
  name,
  {{ trace.string('name') }} AS name_json,
  start_ns,
  duration_ns,
  json_object(
    'rank_size', coalesce(rank_count, 0),
    'connection_id', call_index,
    'model id', coalesce(model_id, {{ trace.NO_ID }}),
    'data_type', coalesce(data_type, 'N/A'),
    'alg_type', coalesce(algorithm, 'N/A'),
    'count', element_count,
    'relay', CASE WHEN is_relayed THEN 'yes' ELSE 'no' END,
    'retry', CASE WHEN is_retried THEN 'yes' ELSE 'no' END
  )::VARCHAR AS args,
  collective_index,
  call_index
FROM named
