-- The frequency that turns each launch's cycles into times, or a trace's times into cycles.
-- Into: core.launch_assumptions.
-- Needs: raw.simulator_launches.
SELECT
  capture_id, launch_number,
  'core_mhz' AS setting,
  regexp_replace(core_mhz::VARCHAR, '\.0$', '') AS value,
  core_mhz_source AS source,
  CASE core_mhz_source
    WHEN 'option' THEN 'The value was set with an option.'
    WHEN 'chip' THEN 'The value was derived from the SoC version.'
    WHEN 'vendor_files'
      THEN 'The value was derived from the cycles and times in the simulator files.'
    ELSE 'The capture does not record this setting, so the default of msprof op is used.'
  END AS reason,
  core_mhz_source = 'default' AS is_doubtful
FROM {{ ref('sources.simulator.clocks') }} AS clock
SEMI JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
