{# What an instruction's text says. A 310P spells flags as events. #}
{% import 'macros/code.sql' as code %}

{% set LAUNCH = 'capture_id, launch_number' %}
{# The texts of a launch's logs are fewer. #}
{% set MOST_TEXTS = 2 ** 20 %}
{# The vendor's sums stop here. #}
{% set MOST_CYCLES = 2 ** 31 - 1 %}

{% macro role(name) -%}
CASE
    WHEN upper({{ name }}) IN ('WAIT_FLAG', 'WAIT_EVENT') THEN 'pipe_flag'
    WHEN regexp_matches({{ name }}, '^WAIT_(FLAG_DEV|INTRA_BLOCK)', 'i') THEN 'cross_core_flag'
    WHEN regexp_matches({{ name }}, '^SET_(FLAG|EVENT|CROSS_CORE|INTRA_BLOCK)', 'i') THEN 'set'
    WHEN upper({{ name }}) IN ('BAR', 'BARRIER', 'DSB') THEN 'barrier'
    ELSE 'work'
  END
{%- endmacro %}

{# The columns that say which flag it names. `operands` has no blanks. #}
{% macro flag(role, operands) -%}
{% set SETTER = "regexp_extract(" ~ operands ~ ", '^(?:PIPE|pipe_type):(\\w+)', 1)" %}
{% set WAITER = "regexp_extract(" ~ operands ~ ", '(?:TRIGGERPIPE|tigger_pipe):(\\w+)', 1)" %}
CASE {{ role }} WHEN 'set' THEN {{ WAITER }}
    WHEN 'pipe_flag' THEN {{ SETTER }}
  END AS flag_spelling,
  {{ code.pipe('flag_spelling') }} AS flag_pipe,
  CASE WHEN {{ role }} <> 'work' THEN
    TRY_CAST(regexp_extract({{ operands }}, '(?i)(?:flag|event|sync)_?id:(\w+)', 1) AS INTEGER)
  END AS flag_id
{%- endmacro %}

{# Older releases write it in hex. A spreadsheet can round a decimal one. #}
{% macro address(text) -%}
CASE
    WHEN regexp_full_match({{ text }}, '0x[0-9a-fA-F]{1,15}|\d{1,18}')
      THEN TRY_CAST({{ text }} AS BIGINT)
  END
{%- endmacro %}

{# The columns `path` and `line`, from `path:line`. #}
{% macro line(text) -%}
regexp_extract({{ text }}, '^(.+):\d+$', 1) AS path,
      TRY_CAST(regexp_extract({{ text }}, '^.+:(\d+)$', 1) AS INTEGER) AS line
{%- endmacro %}
