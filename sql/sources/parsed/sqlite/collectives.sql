-- The communication ops. Older versions name the device only for their tasks.
-- Grain: one row per op.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.sqlite_communication_op.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
WITH
  launched AS (
    SELECT capture_id, connection_id, min(device_id) AS device_id, min(model_id) AS model_id
    FROM {{ ref('sources.parsed.sqlite.tasks') }}
    GROUP BY ALL
  )

SELECT
  capture_id,
  row_index,
  op_id,
  coalesce({{ parsed.small_id('op.device_id') }}, launched.device_id) AS device_id,
  name,
  {{ parsed.known('type') }} AS op_type,
  start_ns,
  end_ns - start_ns AS duration_ns,
  {{ parsed.id('connection_id', 2 ** 62) }} AS connection_id,
  launched.model_id,
  {{ parsed.known('group_name') }} AS group_name,
  {{ sqlite.named('hccl_data_type', 'op', 'data_type') }} AS data_type,
  {{ parsed.known('algorithm') }} AS algorithm,
  {{ parsed.id('element_count', 2 ** 62) }} AS element_count,
  nullif({{ parsed.id('rank_count') }}, 0) AS rank_count,
  relay = 1 AS is_relayed,
  retry = 1 AS is_retried
FROM {{ sqlite.rows('communication_op', ['name', 'type', 'group_name', 'algorithm']) }} AS op
LEFT JOIN launched USING (capture_id, connection_id)
WHERE start_ns >= 0 AND end_ns >= start_ns
