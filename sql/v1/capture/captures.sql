-- The captures that are loaded in the database. A capture is the profile data that one profiler
-- collected from one process.
-- Grain: one row per capture.
-- Key: capture_id.
-- Version: 2.
{% import 'macros/folders.sql' as folders %}
{% set FORMATS = ['raw', 'sqlite', 'log', 'trace', 'csv', 'json', 'charts'] %}
WITH
  device_totals AS (
    SELECT
      capture_id,
      count(*) AS device_count,
      min(chip) AS chip,
      CASE WHEN min(rank) = max(rank) THEN min(rank) END AS rank,
      sum(task_count) AS task_count,
      sum(kernel_count) AS kernel_count
    FROM {{ ref('derived.devices') }}
    GROUP BY ALL
  ),

  launch_totals AS (
    SELECT
      capture_id,
      count(*) AS launch_count,
      string_agg(DISTINCT chip, ', ' ORDER BY chip) AS chip
    FROM {{ ref('core.launches') }}
    GROUP BY ALL
  ),

  sizes AS (
    SELECT capture_id, sum(size_bytes) AS size_bytes, list(DISTINCT input_format) AS formats
    FROM {{ ref('core.files') }}
    GROUP BY ALL
  )

SELECT
  -- Identifies the capture. It is a fingerprint of the recording, and does not change when the
  -- capture is renamed or moved.
  capture_id,
  -- The name of the capture's folder.
  capture.name,
  -- The kind of capture: `system` for a `PROF_*` folder from msprof, `operator` for an `OPPROF_*`
  -- folder from `msprof op`, or `pytorch` for a `*_ascend_pt` folder or a trace from a GPU. A
  -- PyTorch capture also has the rows that a system capture has.
  coalesce(host.kind, capture.kind) AS kind,
  -- The name of the run that the capture belongs to. It is the value of `--run`, or otherwise the
  -- name of the path that was loaded.
  capture.run,
  -- The rank of the profiled process, or otherwise the rank of its devices if they all have the
  -- same rank.
  coalesce(host.rank, totals.rank) AS rank,
  -- The number of ranks in the job. NULL if the PyTorch profiler did not record it.
  host.world_size,
  -- The name of the chip, such as `910B` (Atlas A2) or `910_93` (Atlas A3). A system or PyTorch
  -- capture does not distinguish these two chips, so it shows `910B` unless its collectives used
  -- links that only an Atlas A3 has.
  coalesce(launches.chip, totals.chip, host.chip) AS chip,
  -- The path of the capture at the time when it was loaded.
  capture.path,
  -- The path of the capture, relative to the path that was given to `opprof load`.
  capture.relative_path,
  -- The time when profiling started, in UTC. If `start_ns` is NULL, as in an operator capture, this
  -- is the time in the folder name, which is the local time of the machine in an unknown time zone.
  {{ folders.captured_at('capture', 'host') }} AS captured_at,
  -- The time when profiling started, in ns since the Unix epoch. The `offset_ns` columns of the
  -- timeline views count from this time.
  host.start_ns,
  -- The time when profiling ended, in ns since the Unix epoch. NULL if the profiler was killed.
  host.end_ns,
  -- The duration of profiling, from `start_ns` to `end_ns`.
  host.end_ns - host.start_ns AS duration_ns,
  -- The name of the machine that recorded the capture.
  host.hostname,
  -- The id of the profiled process.
  host.pid,
  -- The name of the profiled program.
  host.process_name,
  -- The profiling level, which determines how much detail was collected. Level 0 has no operator
  -- types or shapes.
  host.profiling_level,
  -- The interface version of the driver, as the profiler recorded it.
  host.driver_version,
  -- The version of CANN. Only some CANN releases record it.
  host.cann_version,
  -- The version of torch_npu. Only release 7.0.0 and later record it.
  host.torch_npu_version,
  -- The version of opprof that loaded the capture.
  capture.opprof_version,
  -- The number of rows that the capture has in `devices`.
  coalesce(totals.device_count, 0) AS device_count,
  -- The number of rows that the capture has in `tasks`.
  coalesce(totals.task_count, 0)::BIGINT AS task_count,
  -- The number of rows that the capture has in `kernels`.
  coalesce(totals.kernel_count, 0)::BIGINT AS kernel_count,
  -- The number of rows that the capture has in `launches`.
  coalesce(launches.launch_count, 0) AS launch_count,
  -- The total size of the capture's input files.
  sizes.size_bytes::BIGINT AS size_bytes,
  -- The format of the files that were read: `raw`, `sqlite`, `trace`, `csv`, `json`, `log` (the
  -- simulator's logs) or `charts` (`visualize_data.bin`). Several formats are joined by `+`.
  array_to_string([form FOR form IN {{ FORMATS }} IF form IN sizes.formats], '+') AS input_format
FROM {{ ref('core.captures') }} AS capture
LEFT JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN device_totals AS totals USING (capture_id)
LEFT JOIN launch_totals AS launches USING (capture_id)
LEFT JOIN sizes USING (capture_id)
