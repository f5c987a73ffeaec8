-- What the columns of a launch's reports tell of the chip, and of the release that wrote them.
-- Grain: one row per launch that has a report of metrics.
-- Key: capture_id, launch_number.
-- Storage: temporary.
-- Needs: raw.op_report_files.
WITH
  headers AS (
    SELECT capture_id, launch_number, unnest(headers) AS header
    FROM {{ ref('sources.op_reports.reports') }}
  ),

  evidence AS (
    SELECT
      capture_id,
      launch_number,
      {% for family in table('families') %}
      bool_and('{{ family.family }}' IN families) AS {{ ('fits_' ~ family.family) | identifier }},
      {% endfor %}
      bool_or(header = 'aiv_mte1_wait_ratio') AS has_dropped_column,
      bool_or(header = 'aiv_mte2_time(us)') AS has_pipes,
      bool_or(header = 'aiv_mte2_active_bw(GB/s)') AS has_active_bandwidths
    FROM headers
    LEFT JOIN {{ ref('sources.op_reports.report_columns') }} AS known USING (header)
    GROUP BY ALL
  )

SELECT
  capture_id,
  launch_number,
  -- The families that have all of its columns.
  list_distinct([
    {% for family in table('families') %}
    CASE WHEN {{ ('fits_' ~ family.family) | identifier }} THEN '{{ family.family }}' END,
    {% endfor %}
  ]) AS families,
  has_dropped_column OR (has_pipes AND NOT has_active_bandwidths) AS is_old
FROM evidence
