-- The modules that each range ran in, from Python's calls or else as the range recorded them.
-- Grain: one row per range within a module.
-- Key: capture_id, range_index.
SELECT op.capture_id, op.range_index, coalesce(calls.path, replace(texts.text, ';', '/')) AS module
FROM {{ ref('derived.framework.ranges') }} AS op
LEFT JOIN {{ ref('derived.framework.module_calls') }} AS calls
  ON op.capture_id = calls.capture_id AND op.module_index = calls.call_index
LEFT JOIN {{ ref('core.texts') }} AS texts
  ON op.capture_id = texts.capture_id AND op.hierarchy_id = texts.text_id
WHERE module IS NOT NULL
