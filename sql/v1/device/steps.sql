-- The steps of training or inference on each device: those of `load --step-marker`, or else those
-- of PyTorch's profiler, of vLLM or SGLang, of the device's step points, or of the ops' period.
-- Tasks join it by `step_key`. Of files without the kernels, a step spans only its collectives.
-- Grain: one row per step and device.
-- Key: step_key.
-- Version: 2.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('step') }},
  -- Identifies the step on this device.
  {{ columns.key('step', 'step', 'step_index') }} AS step_key,
  {{ columns.device('step') }},
  -- Its number, from 1 unless the framework gave it one. Each model counts its own.
  step.step_id,
  -- What marked it: `step_point`, `profiler_step`, `marker`, `torch_op`, `api_call` or `op`.
  -- `period` if nothing did, and it was found from the repeating sequence of ops.
  step.source,
  -- The name that `--step-marker` matched, a server's name for it, or `ProfilerStep#n`.
  step.name,
  -- The model that it is an iteration of.
  step.model_id,
  -- That model's name.
  step.model_name,
  {{ columns.times('step.start_ns', 'step.end_ns - step.start_ns', 'host.start_ns') }},
  -- From its start to that of the device's next step of the same model, with any pause between.
  lead(step.start_ns) OVER (
    PARTITION BY step.capture_id, step.device_id, step.model_id ORDER BY step.start_ns
  ) - step.start_ns AS period_ns,
  -- When the host began it, in ns since the Unix epoch. The other times are the device's.
  CASE WHEN step.source <> 'op' THEN step.marked_ns END AS host_start_ns,
  -- When a `profiler_step` ended on the host, in ns since the Unix epoch.
  step.host_end_ns,
  -- When the forward pass began, in ns since the Unix epoch.
  step.forward_start_ns,
  -- When the backward pass ended, in ns since the Unix epoch.
  step.backward_end_ns,
  -- Its rows in `tasks`.
  step.task_count,
  -- Its rows in `kernels`.
  step.kernel_count,
  -- `prefill`, `decode` or `mixed`, from a marker or else from its attention ops. NULL in training,
  -- and where nothing shows it.
  step.phase
FROM {{ ref('derived.steps.steps') }} AS step
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
