-- The patterns of `--ops` and `--ignore-ops` that name no op of either side.
-- Grain: one row per such pattern.
{% import 'macros/markers.sql' as markers %}
WITH
  names AS (
    SELECT DISTINCT unnest([op_type, name]) AS name FROM {{ ref('commands.diff.work') }}
  )

SELECT pattern
FROM unnest([{{ (ops + ignored_ops) | map('literal') | join(', ') }}]::VARCHAR[]) AS given (pattern)
ANTI JOIN names ON {{ markers.matches('name', 'pattern') }}
