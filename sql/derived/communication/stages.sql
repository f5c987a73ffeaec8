-- The devices that are stages of a pipeline.
-- Grain: one row per such device.
-- Key: capture_id, device_id.
-- Scope: run.
WITH
  places AS (
    SELECT
      capture_id, device_id, run, job_number, rank,
      -- Only a group that the framework lists is known to be the whole pipeline.
      max(group_rank) FILTER (role = 'PP' AND ranks IS NOT NULL) AS stage,
      max(len(ranks)) FILTER (role = 'PP') AS stage_count
    FROM {{ ref('derived.communication.groups') }}
    WHERE links_stages
    GROUP BY ALL
  )

SELECT
  capture_id, device_id, run, job_number, stage,
  -- As a finding begins with it.
  coalesce('Rank ' || rank, 'The device') || coalesce(CASE stage
    WHEN 0 THEN ', the first stage,'
    WHEN stage_count - 1 THEN ', the last stage,'
    ELSE ', at stage ' || stage || ','
  END, '') AS stage_name
FROM places
