-- The frequency that turns each launch's cycles into times, or a trace's times into cycles.
-- Into: core.launch_assumptions.
-- Needs: raw.simulator_launches.
SELECT
  capture_id, launch_number,
  'core_mhz' AS setting,
  regexp_replace(core_mhz::VARCHAR, '\.0$', '') AS value,
  core_mhz_source AS source,
  CASE core_mhz_source
    WHEN 'option' THEN 'It was given.'
    WHEN 'chip' THEN 'It is that of the SoC version.'
    WHEN 'vendor_files' THEN 'It follows from the cycles and times in the simulator''s files.'
    ELSE 'Nothing shows it, so it is the vendor''s default.'
  END AS reason,
  core_mhz_source = 'default' AS is_doubtful
FROM {{ ref('sources.simulator.clocks') }} AS clock
SEMI JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
