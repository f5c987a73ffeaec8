-- What the Python tracer's keys stand for. Older releases have no keys, and their texts' ids serve.
-- Into: core.python_functions.
-- Needs: raw.tracer_names or raw.tracer_named_events or raw.tracer_module_events.
{% import 'sources/torch_npu/macros/torch.sql' as torch %}
WITH
  keyed AS (
    SELECT capture_id, key, arg_max(name_id, stream_offset) AS name_id
    FROM {{ ref('raw.tracer_names') }}
    GROUP BY ALL
    UNION
    SELECT DISTINCT capture_id, name_id::UBIGINT, name_id
    FROM {{ ref('raw.tracer_named_events') }}
    WHERE name_id >= 0
  ),

  older_modules AS (
    SELECT DISTINCT capture_id, address_id, class_name_id FROM {{ ref('raw.tracer_module_events') }}
  )

SELECT
  keyed.capture_id,
  key AS function_id,
  -- A function's place and name, or a module's class.
  split_part(name.text, '######', 1) AS name,
  -- What tells a module from the others; NULL for a function.
  nullif(split_part(name.text, '######', 2), '') AS address
FROM keyed
LEFT JOIN {{ ref('core.texts') }} AS name
  ON keyed.capture_id = name.capture_id AND keyed.name_id = name.text_id
UNION ALL
SELECT
  module.capture_id,
  {{ torch.older_module_key('module') }},
  regexp_replace(name.text, '^nn\.Module: ', ''),
  module.address_id::VARCHAR
FROM older_modules AS module
LEFT JOIN {{ ref('core.texts') }} AS name
  ON module.capture_id = name.capture_id AND module.class_name_id = name.text_id
