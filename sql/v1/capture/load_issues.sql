-- Everything in a capture that was lost, doubtful or passed over. No rows means a clean load.
-- Grain: one row per issue.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  issues AS (
    FROM {{ ref('raw.issues') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.msprof.quality.issues') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.msprof_op.quality.issues') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.torch_npu.quality.issues') }}
  )

SELECT
  {{ columns.capture_id('issue') }},
  -- `data_loss` if results lack something, `warning` if they may mislead, else `info`.
  issue.severity,
  -- The kind of issue, for scripts to match on.
  issue.code,
  -- The file or folder within the capture.
  CASE
    WHEN regexp_matches(issue.path, '^(host|device_\d+)(/|$)')
      THEN concat(torch.inner_folder || '/', issue.path)
    ELSE issue.path
  END AS path,
  -- Where in that file the trouble begins.
  issue.byte_offset,
  -- How many records it touches, where that is known.
  issue.record_count,
  -- What happened, in words.
  issue.message
FROM issues AS issue
LEFT JOIN {{ ref('raw.torch_metadata') }} AS torch USING (capture_id)
