-- The kernel launches that `msprof op` measured, on a device or in the simulator. On a device,
-- `msprof op` runs the kernel once for each pass, and each pass collects one set of counters.
-- Grain: one row per launch.
-- Key: launch_key.
-- Version: 2.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('launch') }},
  -- Identifies the launch.
  {{ columns.key('launch', 'launch', 'launch_number') }} AS launch_key,
  {{ columns.device('launch') }},
  -- The kernel name in the reports of `msprof op`: `Op Name` in `OpBasicInfo.csv`. For a mix
  -- kernel, it can end in `_mix_aic`.
  launch.name,
  -- The kernel name without the suffix `_mix_aic`; joins `kernels.kernel_name`.
  launch.kernel_name,
  -- The number of this launch among the launches of the same kernel on the same device, starting at
  -- 0.
  launch.execution_index,
  -- The folder of the launch, relative to the capture.
  launch.path,
  -- The kind of core that the kernel ran on: `cube`, `vector` or `mix`, or `AiCore` on a 310P. It
  -- is `Op Type` in `OpBasicInfo.csv`.
  launch.kernel_type,
  -- The duration of the kernel in the last pass. It corresponds to `Task Duration(us)` in
  -- `OpBasicInfo.csv`.
  launch.duration_ns,
  -- The start time of the last pass of this launch, in ns since the start of the last pass of the
  -- capture's first launch on the same device.
  launch.offset_ns,
  -- The number of blocks that were launched: `Block Dim` in `OpBasicInfo.csv`. In a mix kernel, one
  -- block has a Cube core and Vector cores.
  launch.block_dim,
  -- The number of Vector blocks of a mix kernel: `Mix Block Dim` in `OpBasicInfo.csv`.
  launch.mix_block_dim,
  -- The name of the chip, such as `910B`.
  launch.chip,
  -- The exact model of the chip, such as `Ascend910B4`.
  launch.soc_version,
  -- The AI Core frequency that is used to convert cycles to times. It is the sampled frequency, or
  -- otherwise the rated frequency.
  launch.core_mhz,
  -- The rated frequency of the AI Cores.
  launch.rated_mhz,
  -- The id of the profiled process. NULL if `replay_mode` is `application`.
  launch.pid,
  -- For a kernel that communicates, the kind of communication: `MC2` or `LCCL`.
  launch.communication,
  -- What `msprof op` ran again for each pass: `kernel`, `application` or `range`.
  launch.replay_mode,
  -- The event plan, which defines the PMU events that each pass collected. If only some metric
  -- groups were collected, they are also listed. NULL if the plan could not be determined.
  launch.plan,
  -- The number of passes in the event plan.
  launch.pass_count,
  -- Whether the counters cover only the marked part of the kernel (`KernelScale`).
  launch.is_kernel_scale,
  -- Whether the kernel ran in the simulator, and not on a device.
  launch.is_simulated
FROM {{ ref('core.launches') }} AS launch
