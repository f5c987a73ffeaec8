-- Where each capture's reports go. Of captures with the same name, the first loaded keeps it.
-- Grain: one row per capture.
-- Key: capture_id.
-- Scope: run.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/paths.sql' as paths %}
WITH
  named AS (
    SELECT *, {{ paths.safe_name('name') }} AS safe_name
    FROM {{ ref('core.captures') }}
  )

SELECT
  capture_id,
  sources,
  -- The folder under the output folder.
  CASE
    WHEN row_number() OVER (PARTITION BY lower(safe_name) ORDER BY load_number) = 1 THEN safe_name
    ELSE safe_name || '_' || capture_id
  END AS folder,
  -- The time stamp in the files' names: the one in the capture's own name, if it has kept that.
  coalesce(
    nullif(regexp_extract(name, '^PROF_\d+_(\d{14})', 1), ''),
    nullif(regexp_extract(name, '_(\d{14})\d{3}_ascend_pt$', 1), ''),
    strftime(coalesce(host.local_start, {{ columns.timestamp('host.start_ns') }}), '%Y%m%d%H%M%S'),
    rpad(regexp_extract(name, '^OPPROF_(\d{14})', 1), 17, '0')
  ) AS stamp
FROM named
LEFT JOIN {{ ref('core.processes') }} AS host USING (capture_id)
ORDER BY folder
