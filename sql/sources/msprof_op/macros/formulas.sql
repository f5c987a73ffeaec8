{# Turns the tables of formulas into SQL. data/term_formulas.csv names quantities, and
   data/block_formulas.csv gives each metric a form and, for each family, that form's operands,
   split by colons. `eN` is a block's count of event N, and `traced_*` come from MemoryChart.bin.

   `for_vendor` selects the vendor's definitions, which differ in four ways: a mix kernel's duration
   is cut to whole microseconds, parts are cut to whole cycles, most quotients by 0 are 0, and on A5
   an event that application replay left out is 0. #}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}

{% set FAMILIES = table('families') | map(attribute='family') | list %}

{% macro term(form, operands) -%}
{% set a, b = (operands.split(' : ') + [none])[:2] %}
{% if form == 'sum' or b == '0' %}
{{ a }}
{%- elif form == 'difference' %}
CASE WHEN {{ a }} >= {{ b }} THEN {{ a }} - ({{ b }}) END
{%- elif form == 'excess' %}
{{ blocks.excess(a, b) }}
{%- elif form == 'optional' %}
CASE WHEN counts_all_misses THEN {{ a }} ELSE 0 END
{%- endif %}
{%- endmacro %}

{% macro quotient(a, b, is_zero_by_zero) -%}
{% if is_zero_by_zero %}
({{ a }}) / CASE {{ b }} WHEN 0 THEN 'inf'::DOUBLE ELSE {{ b }} END
{%- else %}
({{ a }}) / nullif({{ b }}, 0)
{%- endif %}
{%- endmacro %}

{# A metric, in the unit that data/metric_forms.csv gives its form. #}
{% macro metric(formula, family, for_vendor=false) -%}
{% set form, is_lenient = formula.form, for_vendor and family != 'A5' %}
{% set a, b, c = (formula[family].split(' : ') + [none, none])[:3] %}
{% set gib = '(%s) * %r' % (a, 10 ** 9 / 2 ** 30) %}
{% if form in ('cycles', 'count', 'bytes') %}
{{ a }}
{%- elif form == 'time' %}
({{ a }}) * ns_per_cycle
{%- elif form == 'ratio' %}
{{ quotient(a, 'span_cycles', is_lenient) }}
{%- elif form == 'part' %}
{% set part = quotient('(%s) * %s' % (a, c), b, true) %}
{{ quotient('floor(%s)' % part if for_vendor else part, 'span_cycles', is_lenient) }}
{%- elif form == 'fraction' %}
{{ quotient(a, b, is_lenient) }}
{%- elif form == 'hit_rate' %}
CASE WHEN {{ a }} <= {{ b }} THEN {{ quotient(a, b, for_vendor) }} END
{%- elif form == 'bandwidth' %}
{{ quotient(gib, 'span_ns', is_lenient) }}
{%- elif form == 'active_bandwidth' %}
{{ quotient(gib, b ~ ' * ns_per_cycle', false) }}
{%- elif form == 'usage' %}
{% set usage = quotient(gib, 'span_ns * ' ~ b, false) %}
CASE WHEN {{ usage }} > 1 THEN 1 ELSE {{ usage }} END
{%- endif %}
{%- endmacro %}

{# Each block with its launch's settings, a column for each event, and the terms. #}
{% macro block_terms(for_vendor) -%}
{% set slots = (table('plan_passes') | join(' ', attribute='events')).split() %}
{% set events = slots | map('int') | select | unique | sort %}
WITH
  places AS (
    SELECT
      capture_id,
      plan,
      core,
      {% for event in events %}
      {% set place = 'list_position(trusted_events, %d)' % event %}
      {{ 'coalesce(%s, vendor_absent_place)' % place if for_vendor else place }} AS at{{ event }},
      {% endfor %}
    FROM {{ ref('sources.msprof_op.records.plan_slots') }}
  ),

  events AS (
    SELECT
      block.* EXCLUDE (counters, cycles),
      launch.* EXCLUDE (capture_id, launch_number),
      block.cycles::DOUBLE AS cycles,
      {% for event in events %}
      block.counters[at{{ event }}]::DOUBLE AS e{{ event }},
      {% endfor %}
      CASE
        WHEN launch.has_shared_span AND launch.family <> 'A5'
          THEN {{ 'floor' if for_vendor }}(launch.duration_us) * launch.core_mhz
        ELSE block.cycles
      END AS span_cycles,
      CASE
        WHEN launch.has_shared_span THEN launch.duration_us * 1000
        ELSE block.cycles * launch.ns_per_cycle
      END AS span_ns
    FROM {{ ref('sources.msprof_op.records.blocks') }} AS block
    JOIN {{ ref('sources.msprof_op.launches.launches') }} AS launch USING ({{ blocks.LAUNCH }})
    LEFT JOIN places USING (capture_id, plan, core)
  )

SELECT
  *,
  {% for row in table('term_formulas') %}
  CASE family
    {% for family in FAMILIES if row[family] %}
    WHEN '{{ family }}' THEN {{ term(row.form, row[family]) }}
    {% endfor %}
  END AS {{ row.term }},
  {% endfor %}
FROM events
{%- endmacro %}
