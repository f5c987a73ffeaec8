-- The length of a capture without steps, from its first op or copy to its last, and how far that is
-- a matter of chance if each pause is.
-- Grain: one row per side and round, without steps or iterations.
{% import 'commands/diff/macros/sides.sql' as sides with context %}
WITH
  work AS (
    SELECT side, device_key AS round_key, start_ns, duration_ns
    FROM {{ ref('commands.diff.timed_work') }}
    WHERE kind <> 'copy'
    UNION ALL
    SELECT side, device_key, start_ns, duration_ns
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE role = 'copy') AS copy
      USING (side, capture_id, task_kind_id)
    JOIN {{ ref('commands.diff.units') }} AS unit USING (side, capture_id, device_id)
    WHERE {{ basis.has_copies }} AND {{ sides.in_window() }}
  ),

  pauses AS (
    SELECT
      *,
      greatest(start_ns - max(start_ns + duration_ns) OVER (
        PARTITION BY side, round_key
        ORDER BY start_ns
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
      ), 0) AS pause_ns
    FROM work
    WHERE NOT {{ basis.is_per_step or basis.is_per_iteration }}
  ),

  ranked AS (
    SELECT
      *, row_number() OVER (PARTITION BY side, round_key ORDER BY pause_ns DESC) = 1 AS is_longest
    FROM pauses
  )

SELECT
  side,
  round_key,
  max(start_ns + duration_ns) - min(start_ns) AS span_ns,
  count(*) * var_samp(pause_ns) AS span_variance,
  -- Without the longest pause, which is often the start-up.
  span_ns - max(pause_ns) AS usual_span_ns,
  count(*) * var_samp(pause_ns) FILTER (NOT is_longest) AS usual_span_variance
FROM ranked
GROUP BY side, round_key
