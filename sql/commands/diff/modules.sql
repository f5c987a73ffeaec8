-- The device time of the operators in each module, without the modules inside it, on both sides.
-- Grain: one row per path of classes and pass, if both sides have modules.
-- Storage: temporary.
{% import 'commands/macros/changes.sql' as changes %}
WITH
  work AS (
    SELECT * REPLACE (is_module_call AS is_call)
    FROM {{ ref('commands.diff.operator_work') }}
    WHERE kind = 'compute' AND op IS NOT NULL
      AND (SELECT count(*) FILTER (has_modules) = 2 FROM {{ ref('commands.diff.attribution') }})
  )

{{ changes.ranked('work', ['module', 'is_backward']) }}
