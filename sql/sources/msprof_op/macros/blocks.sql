{# The rows of an operator capture. #}

{% set LAUNCH = 'capture_id, launch_number' %}
{% set BLOCK = LAUNCH ~ ', block_id, core, sub_block_id' %}

{# A block's counters are one list: SLOTS places for each pass. Pass 0 is a 310P's L2Cache.bin. #}
{% set SLOTS, LAST_PASS = 10, 10 %}
{% set PLACES = SLOTS * (LAST_PASS + 1) %}

{% macro counter_list(count, row='') -%}
[
    {% for slot in range(SLOTS) %}
    {{ 'TRY_CAST(%scounter_%d AS BIGINT)' % (row, slot) if slot < count else 'NULL' }},
    {% endfor %}
  ]
{%- endmacro %}

{# A tick of 0 was never set, and one past a BIGINT is garbage. #}
{% macro tick(column) -%}
nullif(TRY_CAST({{ column }} AS BIGINT), 0)
{%- endmacro %}

{% macro ns(ticks, launch='launch') -%}
TRY_CAST(round(({{ ticks }}) * 1e6 / {{ launch }}.tick_khz) AS BIGINT)
{%- endmacro %}

{# The stream and the task in one number, as the vendor's operator parser decodes them. #}
{% macro task(stream='stream_word', task='task_word') -%}
CASE
    WHEN {{ stream }} & 4096 > 0
      THEN ({{ stream }} & 2047)::BIGINT << 32 | ({{ task }} & 8191) | ({{ stream }} & 57344)
    WHEN {{ stream }} & 8192 > 0
      THEN ({{ task }} & 4095)::BIGINT << 32 | ({{ task }} & 61440) | ({{ stream }} & 4095)
    ELSE ({{ stream }} & 2047)::BIGINT << 32 | {{ task }}
  END
{%- endmacro %}

{# A sum that is unknown if any of its terms is. #}
{% macro total(value) -%}
CASE WHEN count({{ value }}) = count(*) THEN sum({{ value }}) END
{%- endmacro %}

{# The difference, or 0 if it is negative. greatest() would turn an unknown into 0. #}
{% macro excess(amount, less) -%}
CASE WHEN {{ amount }} < {{ less }} THEN 0 ELSE {{ amount }} - ({{ less }}) END
{%- endmacro %}

{# Whether `--core-id` leaves the block in. The query must have sources.msprof_op.launches.launches' columns. #}
{% macro is_chosen(block_id='block_id') -%}
coalesce(list_contains(chosen_blocks, {{ block_id }}), true)
{%- endmacro %}

{# Gives `row` the `known.name` and `known.colour` of an id in data/span_names.csv. #}
{% macro join_span_name(kind, id) -%}
LEFT JOIN {{ ref('data.span_names') }} AS known
      ON known.kind = {{ kind }} AND known.hex_id = lower(hex({{ id }}))
{%- endmacro %}

{% macro address(pc) -%}
'0x' || lpad(lower(hex({{ pc }})), greatest(length(hex({{ pc }})), 8)::INTEGER, '0')
{%- endmacro %}
