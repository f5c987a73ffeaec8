-- The rows of `l2_cache.csv`, `soc_pmu.csv` and `page_fault.csv`. They have no time, so they count
-- only where their ids are one kernel's.
-- Into: core.metrics.
-- Needs: raw.parsed_memory_counters.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% set IDS = 'capture_id, device_id, stream_id, task_id' %}
WITH
  placed AS (
    SELECT
      record.* REPLACE ({{ parsed.device() }} AS device_id),
      -- The vendor writes rates of 0 where there was no request.
      tlb_hit_rate = 0 AND tlb_miss_rate = 0 AS is_unused
    FROM {{ parsed.rows('parsed_memory_counters') }} AS record
    JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
  ),

  readings AS (
    SELECT {{ IDS }}, metric, CASE WHEN is_unused THEN NULL ELSE value END AS value
    FROM placed
    UNPIVOT (
      value FOR metric IN (l2_hit_rate, l2_victim_rate, tlb_hit_rate, tlb_miss_rate, page_faults)
    )
  )

SELECT
  capture_id, device_id, 'all' AS core, metric,
  {% for column in ('task_index', 'task_kind_id', 'value') %}
  min({{ column }}) AS {{ column }},
  {% endfor %}
  CASE metric WHEN 'page_faults' THEN 'count' ELSE 'ratio' END AS unit
FROM {{ ref('core.tasks') }} AS task
SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE is_kernel) AS kind
  USING (capture_id, task_kind_id)
JOIN readings USING ({{ IDS }})
GROUP BY {{ IDS }}, metric
HAVING count(*) = 1
