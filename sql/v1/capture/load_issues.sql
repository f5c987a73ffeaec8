-- The problems that `opprof load` found in each capture: data that was lost, doubtful or skipped. A
-- capture that has no rows was loaded without problems.
-- Grain: one row per issue.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('issue') }},
  -- `data_loss` if results are incomplete, `warning` if results may be misleading, otherwise
  -- `info`.
  issue.severity,
  -- The kind of issue, as a code that scripts can match.
  issue.code,
  -- The file or folder that has the issue, relative to the capture.
  issue.path,
  -- The position in the file at which the problem starts, in bytes.
  issue.byte_offset,
  -- The number of records that are affected. NULL if the number is unknown.
  issue.record_count,
  -- A description of what happened.
  issue.message
FROM {{ ref('core.issues') }} AS issue
