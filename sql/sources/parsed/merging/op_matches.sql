-- The task that each row of a CSV file of ops describes. They share a start, and a name but for
-- its scopes. `task_time.csv` has other names, so there the start must do.
-- Grain: one row per row of an op.
-- Key: capture_id, op_index.
-- Storage: temporary.
-- Needs: raw.parsed_ops.
{% import 'sources/parsed/macros/facts.sql' as facts %}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{# A table can have been saved with whole µs. #}
{% set SLACK_NS = 1000 + parsed.SLACK_NS %}
WITH
  logged AS MATERIALIZED (
    SELECT
      capture_id, row_index, name, start_ns, duration_ns, kernel_name IS NOT NULL AS is_renamed,
      {{ facts.is_op('name', 'task_type') }} OR global_task_id IS NOT NULL AS is_surely_op
    FROM {{ ref('sources.parsed.merging.logged_tasks') }}
    WHERE name <> task_type
  ),

  logs AS (
    SELECT capture_id, bool_or(is_renamed) AS is_renamed, count(*) AS logged_count
    FROM logged
    WHERE is_surely_op
    GROUP BY ALL
  ),

  listed AS (
    SELECT both_files.* REPLACE (
      CASE WHEN is_renamed THEN '' ELSE split_part(name, '/', -1) END AS name
    )
    FROM (
      SELECT capture_id, row_index, name, start_ns, duration_ns, true AS is_logged FROM logged
      UNION ALL
      SELECT capture_id, row_index, name, start_ns, duration_ns, false
      FROM {{ ref('sources.parsed.tables.ops') }}
    ) AS both_files
    LEFT JOIN logs USING (capture_id)
  ),

  turns AS (
    {{ parsed.numbered('listed', 'is_logged', SLACK_NS) }}
  ),

  pairs AS (
    SELECT
      capture_id,
      min(row_index) FILTER (NOT is_logged) AS op_index,
      min(row_index) FILTER (is_logged) AS logged_index,
      name
    FROM turns
    GROUP BY capture_id, name, run, turn
  ),

  judged AS (
    SELECT
      * EXCLUDE (name),
      -- Whether a task of its name has no row either, so that the two may be one with a wrong time.
      logged_index IS NULL AND name <> ''
        AND bool_or(op_index IS NULL) OVER (PARTITION BY capture_id, name) AS is_misplaced
    FROM pairs
    QUALIFY op_index IS NOT NULL
  )

SELECT
  judged.*,
  -- Whether the two files are of different recordings.
  coalesce(2 * count(logged_index) OVER whole < least(count(*) OVER whole, logged_count), false)
    AND logged_count IS NOT NULL AS is_foreign
FROM judged
LEFT JOIN logs USING (capture_id)
WINDOW whole AS (PARTITION BY capture_id)
