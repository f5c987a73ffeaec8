-- The settings that the values of a launch depend on, with the source of each setting and the
-- option that sets it. The raw dump of `msprof op` records only a few of these settings.
-- Grain: one row per launch and setting that affects the launch.
-- Key: launch_key, setting.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('launch') }},
  -- The name of the setting, such as `plan`, `core_mhz` or `memory_vendor`.
  assumption.setting,
  -- The value of the setting. NULL if the value is unknown.
  assumption.value,
  -- Where the value came from: `option`, `dump`, `vendor_files` (the files that `msprof op` wrote
  -- next to the dump), `chip` or `default`.
  assumption.source,
  -- A description of the evidence for the value.
  assumption.reason,
  -- Whether the value is a guess that `opprof load` warned about.
  assumption.is_doubtful,
  -- The option of `opprof load` that sets the value.
  settings.option AS load_option,
  -- The results that would change if the setting had a different value.
  settings.affects
FROM {{ ref('core.launch_assumptions') }} AS assumption
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
JOIN {{ ref('data.settings') }} AS settings USING (setting)
