-- CANN's process, with what PyTorch's profiler adds. That stands in where there is no PROF_*.
-- Into: core.processes.
-- Replaces: sources.msprof.processes.
{% import 'sources/msprof/macros/names.sql' as folder_names %}
SELECT
  capture_id, hostname, process_name, chip, profiling_level, driver_version, local_start, rank,
  world_size, torch_npu_version, host_uid,
  profile.pid AS framework_pid,
  coalesce(cann.cann_version, profile.cann_version) AS cann_version,
  {{ folder_names.capture_number('inner_folder') }} AS capture_number,
  CASE WHEN inner_folder IS NULL THEN profile.pid ELSE cann.pid END AS pid,
  CASE WHEN inner_folder IS NULL THEN profile.anchor_ns ELSE cann.start_ns END AS start_ns,
  CASE WHEN inner_folder IS NULL THEN profile.end_ns ELSE cann.end_ns END AS end_ns
FROM {{ ref('sources.torch_npu.metadata.profiles') }} AS profile
LEFT JOIN {{ ref('sources.msprof.processes') }} AS cann USING (capture_id)
