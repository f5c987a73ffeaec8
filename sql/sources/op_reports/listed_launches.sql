-- The launches that the files list and `--kernel-name` leaves, with the options of `load`.
-- Grain: one row per launch.
-- Key: capture_id, launch_number.
-- Storage: stored.
-- Needs: raw.op_report_launches.
{% import 'macros/launches.sql' as launches %}
WITH
  options AS (
    {{ launches.options(ref('raw.captures')) }}
  ),

  -- The reports do not say when a launch began, but the vendor numbers their folders in order.
  numbered AS (
    SELECT
      launch.* EXCLUDE (file_id, row_index),
      folder_number,
      path,
      row_number() OVER (PARTITION BY capture_id ORDER BY file_id, row_index) - 1 AS launch_number,
      row_number() OVER (PARTITION BY capture_id, device_id, name ORDER BY file_id, row_index) - 1
        AS execution_index,
      -- Only then is it known whose the metrics beside it are.
      count(*) OVER (PARTITION BY capture_id, file_id) = 1 AS is_alone
    FROM {{ ref('raw.op_report_launches') }} AS launch
    JOIN {{ ref('raw.op_report_files') }} AS file USING (capture_id, file_id)
  ),

  chips AS (
    SELECT capture_id, folder_number, soc
    FROM {{ ref('raw.op_report_chart_chips') }} AS chip
    JOIN {{ ref('raw.op_report_files') }} AS file USING (capture_id, file_id)
  )

SELECT numbered.*, coalesce(soc_version, soc) AS soc_version, cores, chosen_blocks
FROM numbered
JOIN options USING (capture_id)
LEFT JOIN chips USING (capture_id, folder_number)
WHERE {{ launches.is_wanted('name', 'wanted_names') }}
