-- The labels of each capture. They are set with `opprof load --label KEY=VALUE`, or read from paths
-- with `--label-pattern`.
-- Grain: one row per capture and key.
-- Key: capture_id, key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('label') }},
  -- The name of the label: the text before the equals sign.
  label.key,
  -- The value of the label: the text after the equals sign.
  label.value
FROM {{ ref('core.labels') }} AS label
