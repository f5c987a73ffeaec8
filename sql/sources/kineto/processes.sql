-- The profiled process. Without the profiler's own span, it lasts as long as its events.
-- Into: core.processes.
{% import 'sources/kineto/macros/events.sql' as events %}
WITH
  extents AS (
    SELECT
      capture_id,
      min(start_ns) AS first_ns,
      max(end_ns) AS last_ns,
      min(first_pid) FILTER (category IN {{ events.RANGES }} OR category IN {{ events.CALLS }})
        AS pid
    FROM {{ ref('sources.kineto.extents') }}
    GROUP BY ALL
  ),

  programs AS (
    SELECT capture_id, pid, min(process_name) AS process_name
    FROM {{ ref('raw.kineto_events') }}
    WHERE process_name IS NOT NULL AND name = 'process_name'
    GROUP BY ALL
  ),

  cuts AS (
    SELECT DISTINCT capture_id, true AS is_cut
    FROM {{ ref('raw.issues') }}
    WHERE code = 'trace_cut_off'
  )

SELECT
  capture_id, hostname, process_name, rank, world_size,
  TRY_CAST(pid AS INTEGER) AS pid,
  TRY_CAST(pid AS INTEGER) AS framework_pid,
  coalesce(start_ns, first_ns, base_ns) AS start_ns,
  coalesce(end_ns, CASE WHEN is_cut IS NULL THEN last_ns END) AS end_ns
FROM {{ ref('sources.kineto.recordings') }} AS recording
LEFT JOIN extents USING (capture_id)
LEFT JOIN programs USING (capture_id, pid)
LEFT JOIN cuts USING (capture_id)
