-- The device time of each PyTorch operator, on both sides, where ops are matched on their kernels.
-- Grain: one row per operator and pass, if both sides have operators.
{% import 'commands/macros/changes.sql' as changes %}
WITH
  work AS (
    SELECT *, op AS operator
    FROM {{ ref('commands.diff.operator_work') }}
    WHERE kind = 'compute' AND op IS NOT NULL
      AND (SELECT count(*) FILTER (has_operators) = 2 FROM {{ ref('commands.diff.attribution') }})
  )

{{ changes.ranked('work', ['operator', 'is_backward']) }}
