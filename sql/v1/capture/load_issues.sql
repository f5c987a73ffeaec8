-- Everything in a capture that was lost, doubtful or passed over. No rows means a clean load.
-- Grain: one row per issue.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('issue') }},
  -- `data_loss` if results lack something, `warning` if they may mislead, else `info`.
  issue.severity,
  -- The kind of issue, for scripts to match on.
  issue.code,
  -- The file or folder within the capture.
  issue.path,
  -- Where in that file the trouble begins.
  issue.byte_offset,
  -- How many records it touches, where that is known.
  issue.record_count,
  -- What happened, in words.
  issue.message
FROM {{ ref('core.issues') }} AS issue
