-- The data that a launch moved along each path between the memories and the compute units. Global
-- memory (GM) is accessed through the L2 cache. The paths into L0A and L0B also include the data
-- that comes directly from GM.
-- Grain: one row per launch and memory path that was measured.
-- Key: launch_key, source, target.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% set GIB_PER_NS = 1e9 / 2 ** 30 %}
{% set PATHS = table('memory_paths') %}
{% set METRICS = ['time', 'read_main_memory_datas', 'main_mem_read_bw', 'write_main_memory_datas']
  + (PATHS | map(attribute='bytes_metric') | list) + (PATHS | map(attribute='usage_metric') | list)
  + (PATHS | map(attribute='bandwidth_metric') | list) %}
WITH
  metrics AS (
    SELECT
      capture_id, launch_number, kernel_name, core,
      map(list(metric), list(value)) AS counted
    FROM {{ ref('core.block_metrics') }}
    WHERE isfinite(value) AND metric IN (
      {{ METRICS | select | map('literal') | join(',\n      ') }}
    )
    GROUP BY capture_id, launch_number, kernel_name, block_id, core, sub_block_id
  ),

  -- A mix kernel's rates are over the whole launch, unless only a marked part was counted.
  blocks AS (
    SELECT
      metrics.*,
      coalesce(
        counted['read_main_memory_datas'] * {{ GIB_PER_NS }}
        / nullif(counted['main_mem_read_bw'], 0),
        CASE WHEN kernel_type = 'mix' AND is_kernel_scale IS NOT TRUE THEN duration_ns END,
        counted['time']
      ) AS span_ns
    FROM metrics
    JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
  ),

  volumes AS (
    SELECT
      capture_id, launch_number, kernel_name, core, source, target, roofline_path, span_ns,
      counted[usage_metric] AS usage_ratio,
      coalesce(counted[bytes_metric], counted[bandwidth_metric] * span_ns / {{ GIB_PER_NS }})
        AS moved_bytes,
      counted['write_main_memory_datas'] AS written_bytes
    FROM blocks
    JOIN {{ ref('data.memory_paths') }} AS path ON core IN (cores, 'core')
  ),

  -- What goes from L1 to GM is an estimate, which can come to more than was written.
  paths AS (
    SELECT
      capture_id, launch_number, kernel_name, core, source, target, roofline_path,
      sum(round(moved_bytes)) AS path_bytes,
      -- In order, so that the last digits are the same each time.
      nullif(sum(span_ns ORDER BY span_ns), 0) AS total_ns,
      sum(usage_ratio * span_ns ORDER BY usage_ratio * span_ns) / total_ns AS usage_ratio,
      path_bytes * {{ GIB_PER_NS }} / total_ns AS core_gib_per_s
    FROM volumes
    GROUP BY capture_id, launch_number, kernel_name, core, source, target, roofline_path
    HAVING count(moved_bytes) = count(*)
      AND (source = 'L1' AND target = 'GM' AND path_bytes > sum(written_bytes)) IS NOT TRUE
  ),

  peaks AS (
    SELECT
      capture_id, launch_number, unit AS core, path AS roofline_path,
      peak_tib_per_s * 1024 / core_count AS core_peak
    FROM {{ ref('core.roofline_points') }}
  )

SELECT
  {{ columns.capture_id('path') }},
  -- The kernel launch that this row belongs to; joins `launches`.
  {{ columns.key('launch', 'path', 'launch_number') }} AS launch_key,
  -- The name of the kernel.
  path.kernel_name,
  -- The kind of core: `cube` or `vector`, or `core` on a chip that has only one kind.
  path.core,
  -- The memory or unit that the data came from: `GM`, `L1`, `L0A`, `L0B`, `L0C`, `UB`, `Cube` or
  -- `Vector`.
  path.source,
  -- The memory or unit that the data went to, with the same names as in `source`.
  path.target,
  -- The number of bytes that all blocks together moved along the path.
  TRY_CAST(path.path_bytes AS BIGINT) AS moved_bytes,
  -- The mean bandwidth of one core on this path while the core ran the kernel, in GiB/s. NULL on a
  -- chip that has only one kind of core.
  CASE WHEN path.core <> 'core' THEN path.core_gib_per_s END AS core_gib_per_s,
  -- The mean bandwidth of one core, as a share of the peak bandwidth of the path on one core. NULL
  -- if the peak is unknown.
  coalesce(path.usage_ratio, path.core_gib_per_s / peaks.core_peak) AS peak_ratio
FROM paths AS path
LEFT JOIN peaks USING (capture_id, launch_number, core, roofline_path)
