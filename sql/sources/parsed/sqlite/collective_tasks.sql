-- What HCCL says of its tasks.
-- Grain: one row per task that it describes.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.sqlite_communication_task_info.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
WITH
  described AS (
    SELECT DISTINCT ON (capture_id, global_task_id) *
    FROM {{ sqlite.rows('communication_task_info', ['type']) }} AS part
    ORDER BY capture_id, global_task_id, row_index
  )

SELECT
  capture_id,
  task.row_index,
  type AS name,
  op.connection_id,
  is_master = 1 AS is_master,
  {% for id in ('plane_id', 'local_rank', 'remote_rank') %}
  {{ parsed.id(id) }} AS {{ id }},
  {% endfor %}
  {{ sqlite.named('hccl_link_type', 'part', 'link') }} AS link,
  {{ sqlite.named('hccl_transport_type', 'part', 'transport') }} AS transport,
  {{ sqlite.named('hccl_data_type', 'part', 'data_type') }} AS data_type,
  size_bytes,
  notify_id,
  bytes_per_s / 1e9 AS gb_per_s
FROM {{ ref('sources.parsed.sqlite.tasks') }} AS task
JOIN described AS part USING (capture_id, global_task_id)
LEFT JOIN (
  SELECT capture_id, op_id, min(connection_id) AS connection_id
  FROM {{ ref('sources.parsed.sqlite.collectives') }}
  GROUP BY ALL
) AS op USING (capture_id, op_id)
