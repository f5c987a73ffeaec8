-- The texts of the framework, as its own trace and reports spell them.
-- Grain: one row per text.
-- Key: capture_id, text_id.
SELECT
  capture_id,
  text_id,
  CASE WHEN is_utf8 THEN text ELSE 'N/A' END AS spelled,
  -- With a line for each item of a list.
  replace(spelled, ';', ';' || chr(13) || chr(10)) AS lines
FROM {{ ref('core.texts') }}
