-- The kernel launches that `msprof op` measured, by running each once for every pass of counters,
-- or in its simulator.
-- Grain: one row per launch.
-- Key: launch_key.
-- Version: 2.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('launch') }},
  -- Identifies the launch.
  {{ columns.key('launch', 'launch', 'launch_number') }} AS launch_key,
  {{ columns.device('launch') }},
  -- The name in the vendor's reports, which for a mix kernel can end in `_mix_aic`.
  launch.name,
  -- The name without that ending; joins `kernels`.
  launch.kernel_name,
  -- Counts that kernel's launches on its device from 0.
  launch.execution_index,
  -- The launch's folder within the capture.
  launch.path,
  -- The cores that it ran on: `cube`, `vector` or `mix`; `AiCore` on a 310P.
  launch.kernel_type,
  -- How long it took in the last pass.
  launch.duration_ns,
  -- When that pass began, counted from that of the capture's first launch on its device.
  launch.offset_ns,
  -- The blocks that were launched. A mix kernel's block has a cube core and vector cores.
  launch.block_dim,
  -- The vector blocks of a mix kernel.
  launch.mix_block_dim,
  -- The chip's product name, such as `910B`.
  launch.chip,
  -- The exact chip, such as `Ascend910B4`.
  launch.soc_version,
  -- The frequency at which cycles become times: as sampled, or else the rated one.
  launch.core_mhz,
  -- The rated frequency of the cores.
  launch.rated_mhz,
  -- The profiled process; NULL in application replay.
  launch.pid,
  -- `MC2` or `LCCL` for a kernel that communicates.
  launch.communication,
  -- `kernel`, `application` or `range`.
  launch.replay_mode,
  -- The event plan, with the groups if it is a subset; NULL if it could not be told.
  launch.plan,
  -- The passes of that plan.
  launch.pass_count,
  -- Whether only the marked part of the kernel was counted.
  launch.is_kernel_scale,
  -- Whether it ran in the simulator, and not on a device.
  launch.is_simulated
FROM {{ ref('core.launches') }} AS launch
