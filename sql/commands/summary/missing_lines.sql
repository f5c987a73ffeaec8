-- Why the kernel that took the most time has no source lines, though its code was counted.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(1) }}
  )

SELECT code, regexp_replace(message, '^[\d,]+ launch\(es\) have', 'The kernel has') AS message
FROM {{ ref('core.issues') }} AS issue
SEMI JOIN typical USING (capture_id)
WHERE code IN ('binary_missing', 'no_debug_data', 'code_unplaced', 'no_own_lines')
ORDER BY code
