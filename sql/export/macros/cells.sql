{# Cells of a report. CSV has the vendor's spellings; JSON and Parquet have plain typed values. #}
{% import 'macros/clock.sql' as clock %}
{% import 'macros/devices.sql' as devices %}

{% macro device(id='device_id') -%}
nullif({{ id }}, {{ devices.NONE }})
{%- endmacro %}

{# A spreadsheet would run some text as a formula. #}
{% macro text(value) -%}
{% if options.format == 'csv' %}
{{ value | inert }}
{%- else %}
{{ value }}
{%- endif %}
{%- endmacro %}

{# Microseconds since the epoch. The TAB keeps a spreadsheet from rounding them, as would JSON. #}
{% macro stamp(ns) -%}
{% if options.format == 'parquet' %}
({{ ns }})::DECIMAL(19, 0) * 0.001
{%- else %}
CASE
    WHEN {{ ns }} IS NOT NULL
      THEN concat({{ clock.epoch_micros(ns) }}{{ ', chr(9)' if options.format == 'csv' }})
  END
{%- endif %}
{%- endmacro %}

{% set micros = clock.micros %}

{# Three decimals, in the shortest form that has a point. The cast is quicker than round(). #}
{% macro measure(value) -%}
coalesce(TRY_CAST({{ value }} AS DECIMAL(18, 3))::DOUBLE, {{ value }})
{%- endmacro %}

{# Three decimals, without the zeros at the end. #}
{% macro statistic(value) -%}
{% if options.format == 'csv' %}
rtrim(rtrim(({{ value }})::DECIMAL(38, 3)::VARCHAR, '0'), '.')
{%- else %}
round(({{ value }})::DOUBLE, 3)
{%- endif %}
{%- endmacro %}

{# The columns that op_statistic and communication_statistic share, from `duration_totals`. #}
{% macro duration_statistics(row) -%}
-- How often it ran.
  {{ row }}.run_count AS "Count",
  {% for label in ('Total', 'Min', 'Avg', 'Max') %}
  -- {{ label }} of the durations.
  {{ statistic(row ~ '.' ~ label | lower ~ '_us') }} AS "{{ label }} Time(us)",
  {% endfor %}
  -- Its share of the device's total.
  {{ statistic(row ~ '.percent') }} AS "Ratio(%)"
{%- endmacro %}

{% macro duration_totals(duration_ns, device) -%}
count(*) AS run_count,
      sum({{ duration_ns }}) AS total_ns,
      total_ns / 1000 AS total_us,
      min({{ duration_ns }}) / 1000 AS min_us,
      total_ns / run_count / 1000 AS avg_us,
      max({{ duration_ns }}) / 1000 AS max_us,
      coalesce(100 * total_ns / nullif(sum(total_ns) OVER (PARTITION BY {{ device }}), 0), 0)
        AS percent
{%- endmacro %}

{# In an operator's reports every cell is followed by a comma, the last one too. #}
{% macro number_cell(value, is_count=false) -%}
coalesce(printf('%.{{ 0 if is_count else 6 }}f,', {{ value }}), 'NA,')
{%- endmacro %}

{% macro text_cell(value) -%}
coalesce(
      CASE
        WHEN regexp_matches({{ value }}, '[,"\r\n]')
          THEN '"' || replace({{ text(value) }}, '"', '""') || '"'
        ELSE {{ text(value) }}
      END || ',',
      'NA,'
    )
{%- endmacro %}
