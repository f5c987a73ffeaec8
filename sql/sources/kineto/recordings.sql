-- What each trace says of itself. The profiler's own span is near the end of the file.
-- Grain: one row per capture.
-- Key: capture_id.
-- Storage: stored.
{% import 'sources/kineto/macros/events.sql' as events %}
{% set HOUR_NS = 3600 * 10 ** 9 %}
WITH
  spans AS (
    SELECT
      capture_id,
      min(at_ns) AS first_ns,
      max(at_ns + duration_ns) AS last_ns
    FROM {{ ref('raw.kineto_events') }}
    WHERE category = 'Trace'
      AND at_ns BETWEEN 1 AND {{ 2 ** 62 - events.LONGEST_NS }}
      AND duration_ns BETWEEN 0 AND {{ events.LONGEST_NS }}
    GROUP BY ALL
  ),

  extents AS (
    SELECT
      capture_id,
      max(row_index) AS last_index,
      min(nullif(at_ns, 0)) FILTER (at_ns >= 0) AS first_event_ns
    FROM {{ ref('raw.kineto_events') }}
    GROUP BY ALL
  )

SELECT
  capture_id, hostname, rank, world_size, last_index,
  -- What its times count from. Releases before PyTorch 2.4 count from the epoch.
  coalesce(header.base_ns, 0) AS base_ns,
  -- No event can lie before this, in the trace's own time.
  greatest(coalesce(first_ns, first_event_ns) - {{ HOUR_NS }}, 0) AS earliest_ns,
  coalesce(header.base_ns, 0) + first_ns AS start_ns,
  coalesce(header.base_ns, 0) + last_ns AS end_ns
FROM {{ ref('raw.kineto_headers') }} AS header
LEFT JOIN spans USING (capture_id)
LEFT JOIN extents USING (capture_id)
