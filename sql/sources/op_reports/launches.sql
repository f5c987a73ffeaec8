-- The chosen launches, in ns.
-- Into: core.launches.
-- Needs: raw.op_report_launches.
SELECT
  capture_id, launch_number, device_id, name, kernel_name, execution_index, path, kernel_type,
  mix_block_dim, chip, soc_version, rated_mhz, pid,
  CASE WHEN duration_us BETWEEN 0 AND 1e12 THEN round(duration_us * 1000) END AS duration_ns,
  CASE WHEN block_dim > 0 THEN block_dim END AS block_dim,
  cores * CASE kernel_type WHEN 'vector' THEN vectors_per_cube ELSE 1 END AS core_count,
  coalesce(current_mhz, rated_mhz) AS core_mhz,
  current_mhz IS NOT NULL AND rated_mhz IS NOT NULL AS has_frequency
FROM {{ ref('sources.op_reports.launch_settings') }}
