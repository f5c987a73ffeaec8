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

{# A row of `metric_plans` applied to a row of counters. #}
{% macro weighted(plan, counters) -%}
(
        {% for n in SLOTS %}
        {{ '+ ' if n }}{{ plan }}.weight_{{ n }} * {{ counters }}.counter_{{ n }}
        {% endfor %}
      )
{%- endmacro %}

{# Unless it was measured: the mean block's time, times the waves in which the blocks get a core. #}
{% macro core_time_ns(counters, cores, mhz) -%}
coalesce(
        {{ counters }}.measured_ns,
        {{ counters }}.cycles * 1000::DOUBLE / {{ mhz }} / {{ counters }}.block_count
          * ceil({{ counters }}.block_count / nullif({{ cores }}, 0))
      )
{%- endmacro %}

{# Real counters can be garbage. No chip's cores together have 1,000 cycles in a nanosecond. #}
{% macro most_cycles(duration_ns) -%}
{{ duration_ns }} * 1e3
{%- endmacro %}
