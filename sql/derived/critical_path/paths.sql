-- The steps that have a critical path, each on the device where it was longest.
-- Grain: one row per path.
-- Key: path_id.
-- Scope: run.
SELECT replayed.* EXCLUDE (is_timed), run, job_number, step_id, phase
FROM {{ ref('core.replayed_steps') }} AS replayed
JOIN {{ ref('derived.critical_path.jobs') }} AS job USING (capture_id)
LEFT JOIN {{ ref('derived.steps.steps') }} AS step USING (capture_id, step_index)
WHERE is_timed AND is_replayed
