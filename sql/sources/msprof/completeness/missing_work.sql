-- The work that a capture should have, and lacks. It is what `coverage` counts, as load issues.
-- Grain: one row per device and kind of loss.
-- Key: capture_id, device_id, code.
{% set DEVICE = 'capture_id, device_id' %}
WITH
  -- The edges of collection cut the first and the last task of a stream.
  excused_edges AS (
    SELECT {{ DEVICE }}, count(*) AS excused_count
    FROM {{ ref('sources.msprof.completeness.unpaired_edges') }} AS edge
    LEFT JOIN {{ ref('sources.msprof.completeness.stream_spans') }} AS stream
      USING ({{ DEVICE }}, stream_id)
    WHERE is_before_collection OR CASE
      WHEN is_end THEN at_ns <= coalesce(first_start_ns, at_ns) AND is_busy_at_start
      ELSE at_ns >= coalesce(last_start_ns, at_ns) AND is_busy_at_stop
    END
    GROUP BY ALL
  ),

  lacking AS (
    SELECT
      {{ DEVICE }},
      {% for name, measure in (
        ('launch', 'launches_with_task'), ('task', 'tasks_with_launch'),
        ('replay', 'replayed_kernels_with_task'),
      ) %}
      max(total_count - found_count) FILTER (measure = '{{ measure }}') AS lost_{{ name }}_count,
      {% endfor %}
    FROM {{ ref('core.coverage') }}
    GROUP BY ALL
  ),

  ambiguous AS (
    SELECT {{ DEVICE }}, count(*) AS ambiguous_count
    FROM {{ ref('sources.msprof.matching.matches') }}
    WHERE is_ambiguous
    GROUP BY ALL
  ),

  counts AS (
    SELECT
      {{ DEVICE }},
      loose_count - coalesce(excused_count, 0) AS unpaired_task_logs,
      CASE WHEN other_count IS NULL THEN lost_launch_count END AS task_log_missing,
      CASE WHEN other_count IS NOT NULL THEN lost_launch_count END AS launches_without_task,
      CASE WHEN found_count IS NULL THEN lost_task_count END AS launches_missing,
      CASE WHEN found_count IS NOT NULL THEN lost_task_count - coalesce(ambiguous_count, 0) END
        AS tasks_without_launch,
      ambiguous_count AS ambiguous_task_ids,
      lost_replay_count AS replays_incomplete
    FROM lacking
    LEFT JOIN {{ ref('sources.msprof.completeness.log_counts') }} AS log USING ({{ DEVICE }})
    LEFT JOIN {{ ref('sources.msprof.completeness.launch_outcomes') }} AS launches
      USING ({{ DEVICE }})
    LEFT JOIN excused_edges USING ({{ DEVICE }})
    LEFT JOIN ambiguous USING ({{ DEVICE }})
  )

SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  -- The kind of loss.
  code,
  -- How many records it touches.
  record_count
FROM (UNPIVOT counts ON COLUMNS(* EXCLUDE ({{ DEVICE }})) INTO NAME code VALUE record_count)
UNION ALL
FROM {{ ref('sources.msprof.completeness.detail_outcomes') }}
