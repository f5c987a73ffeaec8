-- The loaded captures.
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
  -- A fingerprint of the recording, which stays the same when it is renamed or moved.
  capture_id,
  -- The name of the capture's folder.
  capture.name,
  -- The profiler that recorded it: `system` for a PROF_* folder, `operator` for an OPPROF_* one,
  -- `pytorch` for a *_ascend_pt one or a GPU's trace, which has a system capture's rows too.
  coalesce(host.kind, capture.kind) AS kind,
  -- The job that it belongs to: `--run`, or else the name of the path that was loaded.
  capture.run,
  -- The rank of its process, or of its devices if they have just one.
  coalesce(host.rank, totals.rank) AS rank,
  -- The ranks in its job, where PyTorch's profiler recorded that.
  host.world_size,
  -- The chip's product name, such as `910B` (A2) or `910_93` (A3). A system or PyTorch capture does
  -- not tell those two apart, and says `910B` unless its collectives used an A3's links.
  coalesce(launches.chip, totals.chip, host.chip) AS chip,
  -- Where the capture was when it was loaded.
  capture.path,
  -- The way from the path that was loaded down to the capture.
  capture.relative_path,
  -- When collection began, in UTC. Without `start_ns`, as in an operator capture, it is the time in
  -- the folder's name, which is the machine's local time, of an unknown zone.
  {{ folders.captured_at('capture', 'host') }} AS captured_at,
  -- When collection began, in ns since the Unix epoch. The timeline's `offset_ns` count from here.
  host.start_ns,
  -- When collection ended; NULL if the profiler was killed.
  host.end_ns,
  -- How long collection lasted.
  host.end_ns - host.start_ns AS duration_ns,
  -- The machine that recorded it.
  host.hostname,
  -- The profiled process.
  host.pid,
  -- The profiled program.
  host.process_name,
  -- How much was collected. At level 0 there are no op types or shapes.
  host.profiling_level,
  -- The driver's interface version, as the profiler recorded it.
  host.driver_version,
  -- The version of CANN, which only some releases record.
  host.cann_version,
  -- The version of torch_npu, which it records from release 7.0.0 on.
  host.torch_npu_version,
  -- The version of opprof that loaded it.
  capture.opprof_version,
  -- Its rows in `devices`.
  coalesce(totals.device_count, 0) AS device_count,
  -- Its rows in `tasks`.
  coalesce(totals.task_count, 0)::BIGINT AS task_count,
  -- Its rows in `kernels`.
  coalesce(totals.kernel_count, 0)::BIGINT AS kernel_count,
  -- Its rows in `launches`.
  coalesce(launches.launch_count, 0) AS launch_count,
  -- The size of its input files.
  sizes.size_bytes::BIGINT AS size_bytes,
  -- How it was read: `raw`, `sqlite`, `trace`, `csv` or `json`, or several with `+` between.
  -- `log` is the simulator's logs, and `charts` is visualize_data.bin.
  array_to_string([form FOR form IN {{ FORMATS }} IF form IN sizes.formats], '+') AS input_format
FROM {{ ref('core.captures') }} AS capture
LEFT JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN device_totals AS totals USING (capture_id)
LEFT JOIN launch_totals AS launches USING (capture_id)
LEFT JOIN sizes USING (capture_id)
