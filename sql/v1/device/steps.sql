-- The training or inference steps on each device. opprof uses the first of these sources that is
-- available: `opprof load --step-marker`, the steps of the PyTorch profiler, the steps of vLLM or
-- SGLang, the step points on the device, or the repeating sequence of operators. Tasks join this
-- view by `step_key`. If the loaded files do not list kernels, a step spans only its collectives.
-- Grain: one row per step and device.
-- Key: step_key.
-- Version: 2.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('step') }},
  -- Identifies the step on this device.
  {{ columns.key('step', 'step', 'step_index') }} AS step_key,
  {{ columns.device('step') }},
  -- The number of the step. Steps are numbered from 1, unless the framework numbered them. The
  -- steps of each model are numbered separately.
  step.step_id,
  -- What marked the step: `step_point`, `profiler_step`, `marker`, `torch_op`, `api_call` or `op`.
  -- It is `period` if nothing marked the step, and opprof found the step from the repeating
  -- sequence of operators.
  step.source,
  -- The name of the step: the name that `--step-marker` matched, the name that vLLM or SGLang gave
  -- the step, or `ProfilerStep#n`.
  step.name,
  -- The id of the model (graph), if the step is an iteration of a model.
  step.model_id,
  -- The name of the model (graph), if the step is an iteration of a model.
  step.model_name,
  {{ columns.times('step.start_ns', 'step.end_ns - step.start_ns', 'host.start_ns') }},
  -- The time from the start of this step to the start of the next step of the same model on the
  -- same device, including any pause between them. NULL for the last step.
  lead(step.start_ns) OVER (
    PARTITION BY step.capture_id, step.device_id, step.model_id ORDER BY step.start_ns
  ) - step.start_ns AS period_ns,
  -- The start time of the step on the host, in ns since the Unix epoch. The times whose names do
  -- not start with `host_` are measured on the device.
  CASE WHEN step.source <> 'op' THEN step.marked_ns END AS host_start_ns,
  -- The end time of the step on the host, in ns since the Unix epoch. NULL unless `source` is
  -- `profiler_step`.
  step.host_end_ns,
  -- The start time of the forward pass, in ns since the Unix epoch.
  step.forward_start_ns,
  -- The end time of the backward pass, in ns since the Unix epoch.
  step.backward_end_ns,
  -- The number of rows that the step has in `tasks`.
  step.task_count,
  -- The number of rows that the step has in `kernels`.
  step.kernel_count,
  -- The phase of a serving step: `prefill`, `decode` or `mixed`. It comes from a marker, or
  -- otherwise from the attention operators of the step. NULL in training, or if the capture does
  -- not show the phase.
  step.phase
FROM {{ ref('derived.steps.steps') }} AS step
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
