-- Each core's timeline, in its logs or in a trace, with the files that have it.
-- Grain: one row per file and core in it.
-- Key: capture_id, file_id, pid.
-- Storage: stored.
-- Needs: raw.simulator_files.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
WITH
  of_all_cores AS (
    SELECT DISTINCT capture_id, file_id, pid
    FROM {{ ref('raw.simulator_events') }}
    WHERE starts_with(pid, 'core')
  ),

  files AS (
    SELECT
      {{ instructions.LAUNCH }}, file_id, stored.path,
      coalesce(pid, '') AS pid,
      coalesce(pid, core_name, 'core0') AS stated_name,
      CASE WHEN form LIKE 'log/%' THEN 'log' WHEN pid IS NULL THEN 'trace' ELSE 'whole trace' END
        AS form_kind
    FROM {{ ref('raw.simulator_files') }} AS file
    JOIN {{ ref('raw.files') }} AS stored USING (capture_id, file_id)
    LEFT JOIN of_all_cores USING (capture_id, file_id)
    WHERE form LIKE 'log/%' OR form = 'trace/core' OR pid IS NOT NULL
  )

SELECT
  *,
  -- A log's parts make one timeline. The better forms come first.
  (dense_rank() OVER (
    PARTITION BY capture_id
    ORDER BY launch_number, form_kind, stated_name, CASE WHEN form_kind <> 'log' THEN file_id END
  ))::INTEGER AS timeline_id
FROM files
