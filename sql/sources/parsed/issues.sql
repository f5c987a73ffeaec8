-- The files that were left out, since they are not of the same recording as the others.
-- Into: core.issues.
{% import 'macros/issues.sql' as issues %}
WITH
  counts AS (
    SELECT capture_id, ['csv/ops'] AS forms, count(*) AS record_count
    FROM {{ ref('sources.parsed.merging.op_matches') }}
    WHERE is_foreign
    GROUP BY ALL
    UNION ALL
    SELECT capture_id, ['json/collectives', 'sqlite/analysis'], count(*)
    FROM {{ ref('sources.parsed.merging.listed_collectives') }}
    WHERE is_foreign
    GROUP BY ALL
  ),

  named AS (
    SELECT capture_id, 'file_foreign' AS code, min(path) AS path, record_count
    FROM counts
    JOIN {{ ref('raw.files') }} AS file USING (capture_id)
    WHERE form IN forms
    GROUP BY capture_id, forms, record_count
  )

{{ issues.worded('named') }}
