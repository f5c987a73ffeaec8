-- Why launches that counted or sampled their code have no source lines.
-- Into: core.issues.
-- Needs: core.instructions or core.basic_blocks or core.pc_samples.
{% set LAUNCH = 'capture_id, launch_number' %}
WITH
  coded AS (
    SELECT {{ LAUNCH }} FROM {{ ref('core.instructions') }}
    UNION
    SELECT {{ LAUNCH }} FROM {{ ref('core.basic_blocks') }}
    UNION
    SELECT {{ LAUNCH }} FROM {{ ref('core.pc_samples') }}
  ),

  lined AS (
    SELECT {{ LAUNCH }} FROM {{ ref('core.code_lines') }}
    UNION
    SELECT {{ LAUNCH }} FROM {{ ref('core.line_totals') }}
  ),

  binaries AS (
    SELECT {{ LAUNCH }}, has_debug_data, code_address
    FROM {{ ref('sources.kernel_code.launch_files') }} AS file
    JOIN {{ ref('raw.code_binaries') }} AS compiled USING (capture_id, file_id)
  ),

  counted AS (
    SELECT
      capture_id,
      CASE
        WHEN has_debug_data IS NULL THEN 'binary_missing'
        WHEN has_debug_data = 0 THEN 'no_debug_data'
        WHEN code_address IS NULL THEN 'code_unplaced'
        ELSE 'no_own_lines'
      END AS code,
      count(*) AS record_count
    FROM coded
    ANTI JOIN lined USING ({{ LAUNCH }})
    LEFT JOIN binaries USING ({{ LAUNCH }})
    GROUP BY ALL
  )

SELECT capture_id, severity, code, record_count, format('{:,} {}', record_count, message) AS message
FROM counted
JOIN {{ ref('data.issue_codes') }} AS known USING (code)
