-- The labels given with `load --label KEY=VALUE`, or read from paths by `--label-pattern`.
-- Grain: one row per capture and key.
-- Key: capture_id, key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('label') }},
  -- The text before the equals sign.
  label.key,
  -- The text after it.
  label.value
FROM {{ ref('core.labels') }} AS label
