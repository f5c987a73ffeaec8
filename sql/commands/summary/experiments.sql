-- The experiments side by side.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  listed AS (
    SELECT capture_id, list(key || '=' || value ORDER BY key) AS labels
    FROM {{ ref('v1.capture.labels') }}
    GROUP BY capture_id
  )

SELECT
  experiment AS name, job_number AS job, coalesce(listed.labels, []) AS labels,
  own.* EXCLUDE (run, experiment, job_number, position, labels)
FROM {{ ref('v1.capture.experiments') }} AS own
LEFT JOIN listed USING (capture_id)
WHERE {{ this.has() }}
ORDER BY position
