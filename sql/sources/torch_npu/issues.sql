-- All issues, with CANN's paths under the PROF_* folder.
-- Into: core.issues.
-- Replaces: sources.decoder_issues, sources.msprof.issues.
WITH
  issues AS (
    FROM {{ ref('sources.decoder_issues') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.msprof.issues') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.torch_npu.quality.framework_issues') }}
  )

SELECT
  issues.* REPLACE (
    CASE
      WHEN regexp_matches(path, '^(host|device_\d+)(/|$)') THEN concat(inner_folder || '/', path)
      ELSE path
    END AS path
  )
FROM issues
JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
