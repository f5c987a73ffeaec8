-- The process that a PROF_* folder recorded.
-- Into: core.processes.
{% import 'sources/msprof/macros/names.sql' as folder_names %}
SELECT
  capture_id, hostname, pid, process_name, chip, profiling_level, driver_version, cann_version,
  start_ns, end_ns, local_start, host_uid,
  {{ folder_names.capture_number('capture.name') }} AS capture_number
FROM {{ ref('sources.msprof.metadata.hosts') }} AS host
JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
