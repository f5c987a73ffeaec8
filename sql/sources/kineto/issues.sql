-- What was read but could not be used, or only in part.
-- Into: core.issues.
{% import 'macros/issues.sql' as issues %}
{% import 'sources/kineto/macros/events.sql' as events %}
{% set YEAR_2001_NS = 10 ** 18 %}
WITH
  written AS (
    SELECT capture_id, category, count(*) AS written_count
    FROM {{ ref('raw.kineto_events') }}
    WHERE category <> 'Trace'
    GROUP BY ALL
  ),

  categories AS (
    FROM written
    LEFT JOIN {{ ref('sources.kineto.extents') }} AS extent USING (capture_id, category)
  ),

  -- A task also needs a device.
  losses AS (
    SELECT
      capture_id,
      written_count - CASE
        WHEN category IN {{ events.TASKS }} THEN 0 ELSE coalesce(event_count, 0)
      END AS lost_count
    FROM categories
    UNION ALL
    SELECT capture_id, -count(*) FROM {{ ref('core.tasks') }} GROUP BY capture_id
  ),

  counts AS (
    SELECT capture_id, 'garbled_records' AS code, sum(lost_count) AS record_count
    FROM losses
    GROUP BY ALL
    UNION ALL
    SELECT
      capture_id,
      CASE WHEN device_id IS NULL THEN 'calls_without_kernel' ELSE 'tasks_without_call' END AS code,
      sum(total_count - found_count)
    FROM {{ ref('sources.kineto.launch_counts') }}
    GROUP BY ALL
    UNION ALL
    SELECT capture_id, 'base_time_missing' AS code, sum(event_count)
    FROM categories
    WHERE start_ns < {{ YEAR_2001_NS }}
    GROUP BY ALL
    UNION ALL
    SELECT capture_id, 'several_processes' AS code, sum(event_count)
    FROM categories
    WHERE category IN {{ events.RANGES }} OR category IN {{ events.CALLS }}
    GROUP BY ALL
    HAVING min(first_pid) < max(last_pid)
  ),

  placed AS (
    SELECT *, NULL::VARCHAR AS path FROM counts
  )

{{ issues.worded('placed') }}
