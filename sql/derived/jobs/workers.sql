-- A worker is one process's use of one device, however often it was captured.
-- Grain: one row per device that has a timeline.
-- Key: capture_id, device_id.
-- Scope: run.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/devices.sql' as devices %}
{% import 'macros/paths.sql' as paths %}
WITH
  devices AS (
    SELECT
      capture_id, device_id, run, job_number, replica_count, replica_number, repeat_number,
      device.rank, hostname, pid, process_id,
      {{ columns.key('device', 'device', 'device_id') }} AS device_key,
      process_id + device_id AS worker_id,
      min({{ paths.last_folders('path') }}) OVER (PARTITION BY process_id) AS folder,
      coalesce(
        'rank ' || device.rank || CASE
          WHEN replica_count > 1 THEN coalesce(' of replica ' || replica_number, ' of some replica')
          ELSE ''
        END,
        'device ' || nullif(device_id, {{ devices.NONE }}),
        'unknown device'
      ) AS short_name
    FROM {{ ref('derived.devices') }} AS device
    JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (capture_id)
    JOIN {{ ref('core.processes') }} AS host USING (capture_id)
    JOIN {{ ref('core.captures') }} AS capture USING (run, capture_id)
  )

SELECT
  * EXCLUDE (short_name, pid, folder),
  -- As people know it, and no other worker's of its job.
  short_name || CASE
    WHEN min(worker_id) OVER namesakes = max(worker_id) OVER namesakes THEN ''
    WHEN pid IS NULL THEN ' (' || folder || ')'
    WHEN min(pid) OVER namesakes = max(pid) OVER namesakes AND rank IS NOT NULL
      THEN ' on device ' || device_id
    ELSE format(' (pid {} on {})', pid, coalesce(hostname, 'its host'))
  END AS worker
FROM devices
WINDOW namesakes AS (PARTITION BY run, job_number, short_name)
