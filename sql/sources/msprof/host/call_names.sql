-- The texts of host calls, worked out once for all the calls that share them.
-- Grain: one row per type of call and item.
-- Key: capture_id, level, type, item_id.
-- Storage: stored.
{% import 'macros/lookup.sql' as lookup %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
WITH
  signatures AS (
    SELECT DISTINCT capture_id, level, type, item_id FROM {{ ref('raw.api_event') }}
  ),

  spelled AS (
    SELECT
      signature.*,
      {{ dictionary.type_name('signature', 'signature.level', 'type') }} AS type_name,
      {{ dictionary.text('signature', 'item_id') }} AS item_text
    FROM signatures AS signature
  )

SELECT
  capture_id,
  (row_number() OVER (PARTITION BY capture_id ORDER BY level, type, item_id))::INTEGER
    AS call_kind_id,
  level,
  type,
  item_id,
  -- The name of the software layer.
  {{ lookup.enum_name('api_level', 'spelled.level') }} AS level_name,
  -- What the trace puts before the name.
  {{ lookup.enum_name('api_prefix', 'spelled.level', "'Api'") }} AS prefix,
  -- The dictionary's name for the type.
  type_name,
  -- What the call was about. A model id or a step number could collide with a hash.
  CASE
    WHEN level = {{ codes.MODEL_LEVEL }} OR type_name = 'step_info' THEN item_id::VARCHAR
    ELSE item_text
  END AS item,
  -- The name that the call is shown under.
  CASE
    WHEN level = {{ codes.COMMUNICATION_LEVEL }} THEN coalesce(item_text, '0')
    ELSE type_name
  END AS name,
  -- The family of an ACL API.
  CASE
    WHEN level = {{ codes.ACL_LEVEL }}
      THEN {{ lookup.enum_name('acl_family', 'spelled.type >> 16') }}
  END AS acl_family
FROM spelled
