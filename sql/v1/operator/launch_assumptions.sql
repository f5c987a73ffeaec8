-- The settings that a launch's numbers rest on, where each came from, and the option that sets it.
-- A dump records few of them.
-- Grain: one row per launch and setting that bears on it.
-- Key: launch_key, setting.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('launch') }},
  -- The setting, such as `plan`, `core_mhz` or `memory_vendor`.
  assumption.setting,
  -- Its value; NULL if it is unknown.
  assumption.value,
  -- `option`, `dump`, `vendor_files` (those beside the dump), `chip` or `default`.
  assumption.source,
  -- The evidence, in words.
  assumption.reason,
  -- Whether it is a guess that `load` warned of.
  assumption.is_doubtful,
  -- The option of `load` that sets it.
  settings.option AS load_option,
  -- What would change with another value.
  settings.affects
FROM {{ ref('core.launch_assumptions') }} AS assumption
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
JOIN {{ ref('data.settings') }} AS settings USING (setting)
