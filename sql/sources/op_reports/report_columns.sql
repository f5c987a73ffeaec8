-- The metric that each column of the vendor's reports holds.
-- Grain: one row per column.
-- Key: header.
WITH
  headers AS (
    SELECT family, unnest(string_split(concat_ws(' ', headers, if_used, if_memory_detail), ' '))
      AS header
    FROM {{ ref('data.report_columns') }}
  ),

  named AS (
    SELECT
      header,
      regexp_extract(lower(header), '{{ formulas.HEADER.pattern }}', 2) AS metric,
      list(DISTINCT family ORDER BY family) AS families
    FROM headers
    GROUP BY header
  ),

  kinds AS (
    SELECT DISTINCT metric, metric_group, form, unit, vendor_factor
    FROM {{ ref('data.block_formulas') }} AS formula
    JOIN {{ ref('data.metric_forms') }} AS forms USING (form)
  )

SELECT header, families, metric, metric_group, form, unit, vendor_factor
FROM named
JOIN kinds USING (metric)
