-- The launches that have a timeline of their pipes.
-- Grain: one row per such launch.
-- Key: capture_id, launch_number.
-- Needs: core.pipe_spans.
SELECT capture_id, launch_number, path
FROM {{ ref('core.launches') }} AS launch
SEMI JOIN {{ ref('export.pipes.spans') }} AS span USING (capture_id, launch_number)
ORDER BY launch_number
