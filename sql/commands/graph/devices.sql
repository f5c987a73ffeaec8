-- The devices whose work is all known. Each replica is a job of its own here, which goes by the id
-- of its first capture. A worker is one process's use of a device, however often it was captured.
-- Storage: temporary.
{% import 'macros/ranges.sql' as ranges %}
SELECT
  min(capture_id) OVER same_job AS job_id,
  capture_id + device_id AS device_key,
  process_id + device_id AS worker_key,
  process_id,
  -- The key of `--scale` for its kernels.
  coalesce('rank:' || device.rank, 'device:' || device_id) AS scale_key,
  capture_id, device_id, device.rank, repeat_number, task_count, host.start_ns AS origin_ns,
  coalesce(first_lag_ns, 0) AS first_lag_ns,
  coalesce(drift_ratio, 0) AS drift_ratio,
  first_lag_ns IS NOT NULL AS has_lag,
  count(*) OVER same_job > 1
    AND capture_id IN (SELECT capture_id FROM {{ ref('core.collectives') }}) AS has_peers
FROM {{ ref('derived.devices') }} AS device
JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (capture_id)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN {{ ref('derived.timeline.clock_lags') }} AS lags USING (capture_id, device_id)
ANTI JOIN {{ ref('derived.timeline.partial_captures') }} AS partial USING (capture_id)
WHERE task_count > 0 AND {{ ranges.is_within('device.rank', choice.ranks) }}
WINDOW same_job AS (PARTITION BY run, job_number, replica_number)
