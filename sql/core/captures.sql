-- The loaded captures. A merge can change the run, so nothing that is stored may read it.
-- Grain: one row per capture.
-- Key: capture_id.
-- Scope: run.
SELECT
  capture_id,
  load_number,
  name,
  kind,
  sources,
  run,
  path,
  relative_path,
  opprof_version,
  options ->> 'step_marker' AS step_marker
FROM {{ ref('raw.captures') }}
