{# The rows of an operator capture. #}

{% set LAUNCH = 'capture_id, launch_number' %}
{% set BLOCK = 'capture_id, launch_number, block_id, core, sub_block_id' %}

{# A block's counters are one list: SLOTS places for each pass. Pass 0 is a 310P's L2Cache.bin. #}
{% set SLOTS, LAST_PASS = 10, 10 %}
{% set PLACES = SLOTS * (LAST_PASS + 1) %}

{# The first `count` counters of a record, as a list of SLOTS. #}
{% macro counter_list(record, count) -%}
[
    {% for slot in range(SLOTS) %}
    {% if slot < count %}
    TRY_CAST({{ record }}.counter_{{ slot }} AS BIGINT){{ ',' if not loop.last }}
    {% else %}
    NULL{{ ',' if not loop.last }}
    {% endif %}
    {% endfor %}
  ]
{%- endmacro %}

{# A tick of 0 was never set, and one past a BIGINT is garbage. #}
{% macro tick(column) -%}
nullif(TRY_CAST({{ column }} AS BIGINT), 0)
{%- endmacro %}

{% macro ns(first_tick, last_tick, tick_khz) -%}
TRY_CAST(round(({{ last_tick }} - {{ first_tick }}) * 1e6 / {{ tick_khz }}) AS BIGINT)
{%- endmacro %}

{# `stream_id` and `task_id`, as the vendor's operator parser decodes them. Two flags in the
   stream's word say which bits the words have swapped. #}
{% macro task_ids(stream_word, task_word) -%}
CASE {{ stream_word }} & 12288
    WHEN 8192 THEN {{ task_word }} & 4095
    ELSE {{ stream_word }} & 2047
  END::BIGINT AS stream_id,
  CASE {{ stream_word }} & 12288
    WHEN 0 THEN {{ task_word }}
    WHEN 8192 THEN ({{ task_word }} & 61440) | ({{ stream_word }} & 4095)
    ELSE ({{ task_word }} & 8191) | ({{ stream_word }} & 57344)
  END::BIGINT AS task_id
{%- endmacro %}

{# A sum that is unknown if any of its terms is. #}
{% macro total(value) -%}
CASE WHEN count({{ value }}) = count(*) THEN sum({{ value }}) END
{%- endmacro %}

{% macro address(pc) -%}
'0x' || lpad(lower(hex({{ pc }})), greatest(length(hex({{ pc }})), 8)::INTEGER, '0')
{%- endmacro %}

{# The pipes of an A5's timeline, in the order of their bits. #}
{% set TIMELINE_PIPES = ['scalar', 'vec', 'cube', 'mte1', 'mte2', 'mte3', 'fixpipe'] %}

{% macro core_name(core_id, sub_core) -%}
'core' || {{ core_id }} || ['.cubecore0', '.veccore0', '.veccore1'][{{ sub_core }} + 1]
{%- endmacro %}
