-- Each launch with what is known of its chip. The reports do not name that.
-- Grain: one row per launch.
-- Key: capture_id, launch_number.
-- Storage: temporary.
-- Needs: raw.op_report_launches.
{% import 'macros/launches.sql' as launches %}
WITH
  socs AS (
    {{ launches.socs(ref('sources.op_reports.listed_launches'), ref('data.socs')) }}
  ),

  -- Some families have only one product.
  products AS (
    SELECT family, CASE WHEN min(chip) = max(chip) THEN min(chip) END AS chip
    FROM {{ ref('data.socs') }}
    GROUP BY ALL
  ),

  stated AS (
    SELECT
      launch.* REPLACE (
        CASE WHEN device_id BETWEEN 0 AND 1023 THEN device_id END AS device_id,
        CASE WHEN current_mhz BETWEEN 1 AND 100000 THEN current_mhz END AS current_mhz,
        CASE WHEN rated_mhz BETWEEN 1 AND 100000 THEN rated_mhz END AS rated_mhz,
        CASE lower(kernel_type) WHEN 'aicore' THEN 'AiCore' ELSE lower(kernel_type) END
          AS kernel_type
      ),
      CASE
        WHEN lower(kernel_type) = 'aicore' THEN '310P'
        WHEN len(families) = 1 THEN families[1]
      END AS family
    FROM {{ ref('sources.op_reports.listed_launches') }} AS launch
    LEFT JOIN {{ ref('sources.op_reports.releases') }} AS release USING (capture_id, launch_number)
  )

SELECT
  stated.* REPLACE (
    coalesce(stated.rated_mhz, soc.rated_mhz) AS rated_mhz,
    coalesce(cores, soc.cube_cores) AS cores
  ),
  coalesce(soc.chip, product.chip) AS chip,
  {{ launches.kernel_name('name') }} AS kernel_name,
  -- Every family with two kinds of core has two vector cores to a cube core.
  CASE WHEN kernel_type <> 'AiCore' THEN 2 END AS vectors_per_cube
FROM stated
LEFT JOIN socs AS soc USING (soc_version)
LEFT JOIN products AS product USING (family)
