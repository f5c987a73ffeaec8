{# Core counters, and the formulas that data/counter_metrics.csv names. #}

{% set SLOTS = range(10) %}

{# The events of a comma-separated setting, one to a row. #}
{% macro slots(events) -%}
generate_subscripts(string_split({{ events }}, ','), 1) - 1 AS slot,
      TRY_CAST(lower(trim(unnest(string_split({{ events }}, ',')))) AS INTEGER) AS event
{%- endmacro %}

{# A record's counters, with a 0 for each slot that its chip lacks. #}
{% macro padded(record, count) -%}
{% for n in SLOTS %}
{{ ', ' if n }}{{ '%s.counter_%d' % (record, n) if n < count else '0::UBIGINT AS counter_%d' % n }}
{%- endfor %}
{%- endmacro %}

{% macro in_slot(counters, slot, count=SLOTS | length) -%}
CASE {{ slot }}
{%- for n in range(count) %} WHEN {{ n }} THEN {{ counters }}.counter_{{ n }}{% endfor %} END
{%- endmacro %}

{# Unless it was measured: the mean block's time, times the waves in which the blocks get a core. #}
{% macro core_time_ns(row, cores, mhz) -%}
coalesce(
          {{ row }}.measured_ns,
          {{ row }}.cycles * 1000::DOUBLE / {{ row }}.{{ mhz }} / {{ row }}.block_count
            * ceil({{ row }}.block_count / nullif({{ cores }}, 0))
        )
{%- endmacro %}

{% set FORMULAS = [
  'core_time', 'cycles', 'time', 'ratio', 'rate', 'utilization', 'count', 'bytes', 'bandwidth',
] %}

{# `counted` is the metric's weighted sum of counters. Bandwidth weights are in bits. #}
{% macro formula(name, side, counted, divisor, cycles, core_time_ns, mhz, cores, duration_ns) -%}
{% set counted = '(' ~ counted ~ ')' %}
{% set per_cycle = counted ~ ' / nullif(' ~ cycles ~ ', 0)' %}
{% set available_cycles = mhz ~ ' * ' ~ cores ~ ' * ' ~ duration_ns ~ ' / 1000' %}
{% set busy_share = cycles ~ ' / nullif(' ~ available_cycles ~ ', 0)' %}
{# Where one kind of core runs everything, cube work shows only in the matrix unit's cycles. #}
{% set is_not_cube_work = side ~ " = 'core' AND " ~ per_cycle ~ ' < 0.0005' %}
{{ {
  'core_time': core_time_ns,
  'cycles': cycles,
  'time': per_cycle ~ ' * ' ~ core_time_ns,
  'ratio': per_cycle,
  'rate': counted ~ ' / nullif(' ~ divisor ~ ', 0)',
  'utilization': 'CASE WHEN ' ~ is_not_cube_work ~ ' THEN 0 ELSE ' ~ busy_share ~ ' END',
  'count': counted,
  'bytes': counted,
  'bandwidth': per_cycle ~ ' * ' ~ mhz ~ ' * 1e6 / 2 ** 33',
}[name] }}
{%- endmacro %}

{# Real counters can be garbage. No chip's cores together have 1,000 cycles in a nanosecond. #}
{% macro most_cycles(duration_ns) -%}
{{ duration_ns }} * 1e3
{%- endmacro %}
