{# Cells of a report. CSV has the vendor's spellings; JSON and Parquet have plain typed values. #}
{% import 'macros/clock.sql' as clock %}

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

{# The columns that op_statistic and communication_statistic share. #}
{% macro duration_statistics() -%}
-- How often it ran.
  run_count AS "Count",
  {% for label, ns in (
    ('Total', 'total_ns'), ('Min', 'min_ns'), ('Avg', 'total_ns / run_count'), ('Max', 'max_ns')
  ) %}
  -- {{ label }} of the durations.
  {{ statistic(ns ~ ' / 1000') }} AS "{{ label }} Time(us)",
  {% endfor %}
  -- Its share of the device's total.
  {{ statistic('coalesce(100 * total_ns / nullif(device_ns, 0), 0)') }} AS "Ratio(%)"
{%- endmacro %}

{# The aggregates that duration_statistics reads. #}
{% macro duration_totals() -%}
count(*) AS run_count,
      sum(duration_ns) AS total_ns,
      min(duration_ns) AS min_ns,
      max(duration_ns) AS max_ns,
      sum(sum(duration_ns)) OVER (PARTITION BY capture_id, device_id) AS device_ns
{%- endmacro %}
