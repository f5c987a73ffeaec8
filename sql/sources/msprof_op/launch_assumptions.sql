-- The settings that each launch's numbers rest on.
-- Into: core.launch_assumptions.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
WITH
  constants AS (
    SELECT
      {{ blocks.LAUNCH }},
      unnest([
        {
          'setting': 'core_mhz', 'value': core_mhz::VARCHAR, 'origin': core_mhz_source,
          'bears': true, 'is_doubtful': core_mhz_source = 'default'
        },
        {
          'setting': 'rated_mhz', 'value': rated_mhz::VARCHAR, 'origin': rated_mhz_source,
          'bears': family <> 'A5',
          'is_doubtful': rated_mhz_source = 'default' AND core_mhz_source = 'dump'
        },
        {
          'setting': 'cores', 'value': cores::VARCHAR, 'origin': cores_source,
          'bears': family <> 'A5', 'is_doubtful': cores IS NULL
        },
        {
          'setting': 'block_dim', 'value': block_dim::VARCHAR, 'origin': block_dim_source,
          'bears': family = '310P', 'is_doubtful': block_dim IS NULL
        },
        {
          'setting': 'tick_khz', 'value': tick_khz::VARCHAR, 'origin': tick_khz_source,
          'bears': true,
          'is_doubtful': tick_khz_source = 'vendor_files' AND abs(tick_ratio - 1) > 0.01
        },
        {
          'setting': 'memory_vendor', 'value': memory_vendor, 'origin': memory_vendor_source,
          'bears': cj_peaks IS NOT NULL, 'is_doubtful': false
        },
        {
          'setting': 'kernel_scale', 'value': kernel_scale::VARCHAR, 'origin': kernel_scale_source,
          'bears': kernel_type = 'mix', 'is_doubtful': false
        }
      ], recursive := true)
    FROM {{ ref('sources.msprof_op.launches.launch_settings') }}
    WHERE family IS NOT NULL
  )

SELECT
  {{ blocks.LAUNCH }},
  setting,
  regexp_replace(value, '\.0$', '') AS value,
  coalesce(origin, 'default') AS source,
  CASE
    WHEN value IS NULL THEN 'The capture does not record this setting.'
    WHEN origin = 'option' THEN 'The value was set with an option.'
    WHEN origin = 'dump' THEN 'The value was derived from op_basic_info.txt.'
    WHEN origin = 'vendor_files' THEN 'The value was derived from the CSV files of msprof op.'
    WHEN origin = 'chip' THEN 'The value was derived from the SoC version.'
    ELSE 'The capture does not record this setting, so the default of msprof op is used.'
  END AS reason,
  is_doubtful
FROM constants
WHERE bears
UNION ALL BY NAME
FROM {{ ref('raw.launch_assumptions') }} AS decoded
SEMI JOIN {{ ref('sources.msprof_op.launches.launch_settings') }} AS launch
  USING ({{ blocks.LAUNCH }})
