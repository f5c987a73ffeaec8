-- HBM traffic.
-- Into: core.samples.
-- Needs: raw.hbm or raw.hbm_v2.
SELECT
  capture_id, device_id, CASE WHEN is_read THEN 'hbm_read' ELSE 'hbm_write' END AS series,
  'HBM ' || stack_id AS component, at_ns, interval_ns, gb_per_s AS value
FROM {{ ref('sources.msprof.samples.hbm_rates') }}
