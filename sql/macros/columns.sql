{# Columns that several public views have, with their notes. #}

{% import 'macros/code.sql' as code %}
{% import 'macros/devices.sql' as devices %}

{# Each kind of key has its own range, so that a join on the wrong two finds nothing. All stay below
   2^53, which a double holds. #}
{% set KEY_KINDS = [
  'device', 'task', 'api_call', 'launch', 'collective', 'step', 'marker', 'allocation',
  'torch_op', 'python_call', 'torch_block',
] %}

{# What stands for the op of a kernel that has no name. #}
{% set UNNAMED = "'(unnamed)'" %}

{% macro key(kind, row, index) -%}
{{ row }}.capture_id + {{ (KEY_KINDS.index(kind) + 1) * 2 ** 48 }} + {{ row }}.{{ index }}
{%- endmacro %}

{% macro capture_id(row) -%}
-- The capture that this row belongs to; joins `captures`.
  {{ row }}.capture_id
{%- endmacro %}

{% macro device_id(row) -%}
-- The number of the device on its host. NULL if no file of the capture gives the number.
  nullif({{ row }}.device_id, {{ devices.NONE }}) AS device_id
{%- endmacro %}

{% macro device(row) -%}
-- The device that this row belongs to; joins `devices`.
  {{ key('device', row, 'device_id') }} AS device_key,
  {{ device_id(row) }}
{%- endmacro %}

{# The columns that lead each view of an operator capture. `launch` is a row of core.launches. #}
{% macro operator_launch(launch) -%}
{{ capture_id(launch) }},
  -- The kernel launch that this row belongs to; joins `launches`.
  {{ key('launch', launch, 'launch_number') }} AS launch_key,
  -- The name of the kernel.
  {{ launch }}.kernel_name
{%- endmacro %}

{% macro block(row) -%}
-- The number of the block. It is 0 on a 310P, which counts all blocks together.
  {{ row }}.block_id,
  -- The kind of core: `cube` or `vector`, or `core` on a chip that has only one kind.
  {{ row }}.core,
  -- In a mix kernel, the number that distinguishes the two Vector cores of a block. Otherwise 0.
  {{ row }}.sub_block_id
{%- endmacro %}

{# `row` has a `core_name`. #}
{% macro named_core(row) -%}
-- The name of the core in the simulator, such as `core0.veccore1`. NULL if the row covers all cores
  -- together.
  {{ row }}.core_name,
  -- The core number in `core_name`. On a 910B, it is also the first block that the core ran.
  {{ code.block_id(row ~ '.core_name') }} AS block_id,
  -- The kind of core: `cube` or `vector`, or `core` on a chip that has only one kind.
  {{ code.core(row ~ '.core_name') }} AS core,
  -- In a mix kernel, the number that distinguishes the two Vector cores of a block. Otherwise 0.
  {{ code.sub_block_id(row ~ '.core_name') }} AS sub_block_id
{%- endmacro %}

{# From a row of core.code_lines. #}
{% macro source_line(row) -%}
-- The source file of the instruction; joins `source_lines`. For inlined code, it is the innermost
  -- file that belongs to the kernel's author and not to the CANN toolkit.
  {{ row }}.path AS source_path,
  -- The line number of the instruction in the file `source_path`.
  {{ row }}.line AS source_line
{%- endmacro %}

{# Whose row it is, from a row of derived.owners. #}
{% macro owner(row) -%}
-- The name of the run that this row belongs to; joins `runs`.
  {{ row }}.run,
  -- The capture that this row belongs to; joins `captures`.
  {{ row }}.capture_id,
  -- The device that this row belongs to; joins `devices`.
  {{ key('device', row, 'device_id') }} AS device_key,
  {{ device_id(row) }},
  -- The rank of the device in its job.
  {{ row }}.rank
{%- endmacro %}

{# From a row of derived.framework.task_operators. #}
{% macro operator(row) -%}
-- The innermost PyTorch range that launched this task or operator; joins `torch_ops`. NULL for a
  -- graph replay on an NPU.
  {{ key('torch_op', row, 'range_index') }} AS torch_op_key,
  -- The PyTorch operator that launched this task or operator, such as `aten::addmm`. It is the
  -- `operator` column of the range `torch_op_key` in `torch_ops`.
  {{ row }}.operator AS torch_op
{%- endmacro %}

{# What the answers call an op. #}
{% macro op(op_type, op_name) -%}
coalesce({{ op_type }}, {{ op_name }}, {{ UNNAMED }})
{%- endmacro %}

{% macro timestamp(ns) -%}
make_timestamp({{ ns }} // 1000)
{%- endmacro %}

{% macro times(start_ns, duration_ns, capture_start_ns) -%}
-- The start time, in ns since the Unix epoch.
  {{ start_ns }} AS start_ns,
  -- The end time, in ns since the Unix epoch.
  {{ start_ns }} + {{ duration_ns }} AS end_ns,
  -- The duration, in ns.
  {{ duration_ns }} AS duration_ns,
  -- The start time, in ns since the start of the capture.
  {{ start_ns }} - {{ capture_start_ns }} AS offset_ns,
  -- The start time as a UTC timestamp, with microsecond precision.
  {{ timestamp(start_ns) }} AS started_at
{%- endmacro %}

{% macro launch(row, is_task=true) -%}
-- Whether this task or operator ran as part of a graph, such as an aclgraph or a GE graph. The
  -- tasks of a graph are launched once and then replayed.
  {% if is_task %}
  ({{ row }}.is_replay OR {{ row }}.replay_number IS NOT NULL AND {{ row }}.call_index IS NOT NULL)
    AS is_replay,
  {% else %}
  {{ row }}.is_replay,
  {% endif %}
  -- The API call on the host that launched this task or operator; joins `api_calls`. NULL for a
  -- graph replay on an NPU.
  CASE
    WHEN NOT {{ row }}.is_replay THEN {{ key('api_call', row, 'call_index') }}
  END AS api_call_key
{%- endmacro %}

{% macro step(row) -%}
-- The step that this row belongs to; joins `steps`. NULL outside steps.
  {{ key('step', row, 'step_index') }} AS step_key
{%- endmacro %}

{# From a row of derived.steps.steps. #}
{% macro placed_step(row) -%}
{{ step(row) }},
  -- The number of the step. NULL outside steps.
  {{ row }}.step_id,
  -- The phase of a serving step: `prefill`, `decode` or `mixed`. NULL in training, or if the phase
  -- is unknown.
  {{ row }}.phase
{%- endmacro %}

{# From a row of derived.framework.task_modules. #}
{% macro module(row) -%}
-- The path of the PyTorch modules that launched the work, such as `Model_0/Block_1/Linear_3`, as in
  -- `torch_ops.module`.
  {{ row }}.module
{%- endmacro %}

{% macro task_ids(task) -%}
-- The stream that ran the task.
  {{ task }}.stream_id,
  -- The number of the task on its stream. The numbers wrap around, so they are not unique.
  {{ task }}.task_id,
  -- The number of times that the task ids of the stream had wrapped around, or that the stream had
  -- been created again, before this task.
  {{ task }}.batch_id
{%- endmacro %}
