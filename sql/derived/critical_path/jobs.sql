-- Whether the stored replay of each capture's job still holds. A load that is stopped leaves one
-- that does not, and no view shows it.
-- Grain: one row per capture.
-- Key: capture_id.
-- Scope: run.
WITH
  digests AS (
    SELECT
      capture_id, run, job_number,
      bit_xor(capture_id) OVER (PARTITION BY run, job_number) AS job_digest
    FROM {{ ref('derived.jobs.capture_jobs') }}
  )

SELECT
  digests.*,
  bool_and(replayed.capture_id IS NOT NULL) OVER (PARTITION BY run, job_number) AS is_replayed
FROM digests
LEFT JOIN {{ ref('core.replayed_captures') }} AS replayed USING (capture_id, job_digest)
