-- What Python called.
-- Grain: one row per name.
-- Key: capture_id, function_id.
-- Storage: temporary.
{% import 'macros/rows.sql' as rows %}
WITH
  frames AS (
    FROM {{ ref('sources.kineto.events') }} WHERE category = 'python_function'
  )

{{ rows.interned('frames', ['name'], 'function_id', 'row_index') }}
