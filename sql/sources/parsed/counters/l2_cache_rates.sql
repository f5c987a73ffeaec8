-- The rows of `l2_cache.csv`. They have no time, so they count only where their ids are one
-- kernel's.
-- Grain: one row per such kernel.
-- Key: capture_id, task_index.
-- Storage: stored.
-- Needs: raw.parsed_l2_cache.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% set IDS = 'capture_id, device_id, stream_id, task_id' %}
WITH
  rates AS (
    SELECT
      rate.* REPLACE (coalesce(device_id, folder_device_id, usual_device_id) AS device_id)
    FROM {{ parsed.rows('parsed_l2_cache') }} AS rate
    JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
  )

SELECT
  capture_id, device_id,
  {% for column in ('task_index', 'task_kind_id', 'hit_rate', 'victim_rate') %}
  min({{ column }}) AS {{ column }},
  {% endfor %}
FROM {{ ref('core.tasks') }} AS task
SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE is_kernel) AS kind
  USING (capture_id, task_kind_id)
JOIN rates USING ({{ IDS }})
GROUP BY {{ IDS }}
HAVING count(*) = 1
