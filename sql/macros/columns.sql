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
-- The capture; joins `captures`.
  {{ row }}.capture_id
{%- endmacro %}

{% macro device_id(row) -%}
-- The device's number on its host; NULL if no file names it.
  nullif({{ row }}.device_id, {{ devices.NONE }}) AS device_id
{%- endmacro %}

{% macro device(row) -%}
-- The device; joins `devices`.
  {{ key('device', row, 'device_id') }} AS device_key,
  {{ device_id(row) }}
{%- endmacro %}

{# The columns that lead each view of an operator capture. `launch` is a row of core.launches. #}
{% macro operator_launch(launch) -%}
{{ capture_id(launch) }},
  -- The launch; joins `launches`.
  {{ key('launch', launch, 'launch_number') }} AS launch_key,
  -- The kernel's name.
  {{ launch }}.kernel_name
{%- endmacro %}

{% macro block(row) -%}
-- The block. On a 310P, which counts all blocks together, it is 0.
  {{ row }}.block_id,
  -- The kind of core: `cube` or `vector`; `core` on a chip with one kind.
  {{ row }}.core,
  -- Tells a mix kernel's two vector cores apart; else 0.
  {{ row }}.sub_block_id
{%- endmacro %}

{# `row` has a `core_name`. #}
{% macro named_core(row) -%}
-- The core as the simulator names it, such as `core0.veccore1`; NULL for all together.
  {{ row }}.core_name,
  -- The number in that name, which on a 910B is the core's first block.
  {{ code.block_id(row ~ '.core_name') }} AS block_id,
  -- The kind of core: `cube` or `vector`; `core` on a chip with one kind.
  {{ code.core(row ~ '.core_name') }} AS core,
  -- Tells a mix kernel's two vector cores apart; else 0.
  {{ code.sub_block_id(row ~ '.core_name') }} AS sub_block_id
{%- endmacro %}

{# From a row of core.code_lines. #}
{% macro source_line(row) -%}
-- The innermost of the author's own files that it is of; joins `source_lines`.
  {{ row }}.path AS source_path,
  -- The line in that file.
  {{ row }}.line AS source_line
{%- endmacro %}

{# Whose row it is, from a row of derived.owners. #}
{% macro owner(row) -%}
-- The job; joins `runs`.
  {{ row }}.run,
  -- The capture; joins `captures`.
  {{ row }}.capture_id,
  -- The device; joins `devices`.
  {{ key('device', row, 'device_id') }} AS device_key,
  {{ device_id(row) }},
  -- The device's rank in the job.
  {{ row }}.rank
{%- endmacro %}

{# From a row of derived.framework.task_operators. #}
{% macro operator(row) -%}
-- The innermost PyTorch range that launched it; joins `torch_ops`. NULL for a replay on an NPU.
  {{ key('torch_op', row, 'range_index') }} AS torch_op_key,
  -- That range's `operator`, such as `aten::addmm`.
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
-- When it began, in ns since the Unix epoch.
  {{ start_ns }} AS start_ns,
  -- When it ended, in ns since the Unix epoch.
  {{ start_ns }} + {{ duration_ns }} AS end_ns,
  -- How long it lasted.
  {{ duration_ns }} AS duration_ns,
  -- When it began, counted from the start of the capture.
  {{ start_ns }} - {{ capture_start_ns }} AS offset_ns,
  -- When it began, in UTC, to the microsecond.
  {{ timestamp(start_ns) }} AS started_at
{%- endmacro %}

{% macro launch(row, is_task=true) -%}
-- Whether it ran as part of a graph, whose tasks are launched once and then replayed.
  {% if is_task %}
  ({{ row }}.is_replay OR {{ row }}.replay_number IS NOT NULL AND {{ row }}.call_index IS NOT NULL)
    AS is_replay,
  {% else %}
  {{ row }}.is_replay,
  {% endif %}
  -- The host call that launched it; joins `api_calls`. NULL for a replay on an NPU.
  CASE
    WHEN NOT {{ row }}.is_replay THEN {{ key('api_call', row, 'call_index') }}
  END AS api_call_key
{%- endmacro %}

{% macro step(row) -%}
-- The step that it belongs to; joins `steps`.
  {{ key('step', row, 'step_index') }} AS step_key
{%- endmacro %}

{# From a row of derived.steps.steps. #}
{% macro placed_step(row) -%}
{{ step(row) }},
  -- That step's number.
  {{ row }}.step_id,
  -- That step's phase: `prefill`, `decode`, `mixed` or NULL.
  {{ row }}.phase
{%- endmacro %}

{# From a row of derived.framework.task_modules. #}
{% macro module(row) -%}
-- The modules that it was launched in, as in `torch_ops`.
  {{ row }}.module
{%- endmacro %}

{% macro task_ids(task) -%}
-- The stream that ran it.
  {{ task }}.stream_id,
  -- Its number on the stream, which wraps and repeats.
  {{ task }}.task_id,
  -- How often the stream's task ids had wrapped, or the stream had been made anew.
  {{ task }}.batch_id
{%- endmacro %}
