-- The chosen launches, in ns.
-- Into: core.launches.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
SELECT
  capture_id, launch_number, device_id, name, kernel_name, execution_index, path, block_dim, chip,
  soc_version, core_mhz, rated_mhz, communication, replay_mode, plan, pass_count,
  kernel_type,
  CASE
    WHEN ticks IS NOT NULL THEN {{ blocks.ns('task_start_tick', 'task_end_tick', 'tick_khz') }}
  END AS duration_ns,
  {{ blocks.ns('device_start_tick', 'task_start_tick', 'tick_khz') }} AS offset_ns,
  CASE kernel_type WHEN 'mix' THEN vector_block_count END AS mix_block_dim,
  cores * CASE kernel_type WHEN 'vector' THEN vectors_per_cube ELSE 1 END AS core_count,
  stated_mhz > 0 AND rated_mhz_source IN ('dump', 'chip') AS has_frequency,
  TRY_CAST(pid_text AS BIGINT) AS pid,
  kernel_scale AS is_kernel_scale,
  0 AS code_address
FROM {{ ref('sources.msprof_op.launches.launch_settings') }}
