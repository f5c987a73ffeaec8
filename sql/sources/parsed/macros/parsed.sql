{# What the readers of all the forms share. #}

{# How far two files can put one instant apart. Older parsers hold it in a double. #}
{% set SLACK_NS = 500 %}

{# Some releases give the communication files another clock, which is tens of µs off. #}
{% set COMMUNICATION_SLACK_NS = 1000000 %}

{% set FRAMEWORK_CATEGORIES = ['cpu_op', 'enqueue', 'dequeue', 'python_function', 'GC'] %}

{# How the name of a range in which MindSpore launches an op begins. #}
{% set MINDSPORE_LAUNCH = '^\\w+::\\w*(KernelLaunch|LaunchTask)\\w*::' %}

{# A raw table, with a `row_index` that no other row of the capture has. Where there is raw data,
   only the framework's rows count. #}
{% macro rows(table, is_framework=false) -%}
(
  SELECT record.* REPLACE (file.first_index + record.row_index AS row_index), file.folder_device_id
  FROM {{ ref('raw.' ~ table) }} AS record
  JOIN {{ ref('sources.parsed.files') }} AS file USING (capture_id, file_id)
  {% if not is_framework %}
  WHERE file.is_alone
  {% endif %}
)
{%- endmacro %}

{# The rows of the first of these templates that has any for the capture, and the same `key`. #}
{% macro best_of(names, key=[]) -%}
{% set columns = (['capture_id'] + key) | join(', ') %}
{% for name in names %}
{{ 'UNION ALL BY NAME\n' if not loop.first -}}
FROM {{ ref('sources.parsed.' ~ name) }} AS own
{% for better in names[:loop.index0] %}
ANTI JOIN (SELECT DISTINCT {{ columns }} FROM {{ ref('sources.parsed.' ~ better) }})
  AS better_{{ loop.index }} USING ({{ columns }})
{% endfor %}
{% endfor %}
{%- endmacro %}

{# Numbers the rows that several files have for one execution alike, with `run` and `turn`. Rows of
   one name that begin together are a run, in which each file's rows take turns. #}
{% macro numbered(listed, file, slack_ns=SLACK_NS) -%}
SELECT
      * EXCLUDE (is_apart),
      row_number() OVER (
        PARTITION BY capture_id, name, run, {{ file }} ORDER BY start_ns, duration_ns, row_index
      ) AS turn
    FROM (
      SELECT
        *,
        count(*) FILTER (is_apart) OVER (PARTITION BY capture_id, name ORDER BY start_ns) AS run
      FROM (
        SELECT
          *,
          start_ns - lag(start_ns) OVER (PARTITION BY capture_id, name ORDER BY start_ns)
            > {{ slack_ns }} AS is_apart
        FROM {{ listed }}
      )
    )
{%- endmacro %}

{# The vendor writes -1, in some width, for an id that there is none of. #}
{% macro id(number, most=2 ** 32 - 2) -%}
CASE WHEN {{ number }} BETWEEN 0 AND {{ most }} THEN {{ number }} END
{%- endmacro %}

{% macro small_id(number) -%}
{{ id(number, 2 ** 31 - 1) }}::INTEGER
{%- endmacro %}

{# The device of one of `rows`, joined to the capture's usual device. #}
{% macro device() -%}
coalesce({{ small_id('device_id') }}, folder_device_id, usual_device_id)
{%- endmacro %}

{% macro known(text) -%}
CASE WHEN {{ text }} NOT IN ('', 'N/A', 'NA', 'INVALID_TYPE') THEN {{ text }} END
{%- endmacro %}

{% macro is_span(start_ns, duration_ns) -%}
{{ start_ns }} BETWEEN 0 AND {{ 2 ** 62 }} AND {{ duration_ns }} BETWEEN 0 AND {{ 2 ** 58 }}
{%- endmacro %}

{# The framework puts each item of a list on a line. #}
{% macro one_line(text) -%}
replace(replace({{ text }}, chr(13), ''), ';' || chr(10), ';')
{%- endmacro %}

{# What the names of a group's collectives of one type begin with. #}
{% macro op_stem(name) -%}
regexp_replace({{ name }}, '_\d+_\d+$', '')
{%- endmacro %}

{# The number in a communication file's `step12`. #}
{% macro step_id(text) -%}
TRY_CAST(regexp_extract({{ text }}, '\d{1,18}$') AS BIGINT)
{%- endmacro %}

{% macro exact_ns(ms) -%}
TRY_CAST({{ ms }} * 1e6 AS DECIMAL(18, 3))
{%- endmacro %}

{% macro shapes(text) -%}
replace(nullif(trim({{ text }}, '"'), 'N/A'), '4294967295', '-1')
{%- endmacro %}

{# From columns that `_in_both_units` declares. #}
{% macro bytes(name) -%}
TRY_CAST(coalesce({{ name }}_mb * 1024, {{ name }}_kb) * 1024 AS BIGINT)
{%- endmacro %}

{% macro named_device(text) -%}
TRY_CAST(regexp_extract({{ text }}, '^NPU:(\d{1,4})$', 1) AS INTEGER)
{%- endmacro %}
