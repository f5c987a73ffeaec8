-- The settings that each launch's numbers rest on.
-- Grain: one row per launch and setting that bears on it.
-- Key: capture_id, launch_number, setting.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{# Each setting, when it bears on a launch, and when it is doubtful. #}
{% set SETTINGS = [
  ('core_mhz', 'true', "core_mhz_source = 'default'"),
  ('rated_mhz', "family <> 'A5'", "rated_mhz_source = 'default' AND core_mhz_source = 'dump'"),
  ('cores', "family <> 'A5'", 'cores IS NULL'),
  ('block_dim', "family = '310P'", 'block_dim IS NULL'),
  ('tick_khz', 'true', "tick_khz_source = 'vendor_files' AND abs(tick_ratio - 1) > 0.01"),
  ('memory_vendor', 'cj_peaks IS NOT NULL', 'false'),
  ('kernel_scale', "op_type = 'mix'", 'false'),
] %}
WITH
  constants AS (
    SELECT
      {{ blocks.LAUNCH }},
      unnest([
        {% for name, bears, is_doubtful in SETTINGS %}
        {
          'setting': '{{ name }}',
          'value': regexp_replace({{ name }}::VARCHAR, '\.0$', ''),
          'source': coalesce({{ name }}_source, 'default'),
          'bears': {{ bears }},
          'is_doubtful': {{ is_doubtful }}
        },
        {% endfor %}
      ], recursive := true)
    FROM {{ ref('sources.msprof_op.launches.launches') }}
    WHERE family IS NOT NULL
  )

SELECT
  {{ blocks.LAUNCH }},
  setting,
  value,
  source,
  -- The evidence.
  CASE
    WHEN value IS NULL THEN 'Nothing shows it.'
    WHEN source = 'option' THEN 'It was given.'
    WHEN source = 'dump' THEN 'It follows from op_basic_info.txt.'
    WHEN source = 'vendor_files' THEN 'It follows from the vendor''s CSVs beside the dump.'
    WHEN source = 'chip' THEN 'It is that of the SoC version.'
    ELSE 'Nothing shows it, so it is the vendor''s default.'
  END AS reason,
  is_doubtful
FROM constants
WHERE bears
UNION ALL BY NAME
FROM {{ ref('raw.launch_assumptions') }} AS decoded
SEMI JOIN {{ ref('sources.msprof_op.launches.launches') }} AS launch USING ({{ blocks.LAUNCH }})
