{# A kernel's instructions and source lines. #}

{% set INSTRUCTION_BYTES = 4 %}

{# Whether a source file is the author's. #}
{% macro is_own(path) -%}
NOT (
      {% for row in table('toolkit_paths') %}
      {{ 'OR ' if not loop.first }}regexp_matches({{ path }}, {{ row.pattern | literal }})
      {% endfor %}
    )
{%- endmacro %}

{# A pipe by opprof's name, from any of the vendor's. #}
{% macro pipe(spelling) -%}
CASE upper({{ spelling }})
    {% for row in table('instruction_pipes') %}
    WHEN '{{ row.spelling }}' THEN '{{ row.pipe }}'
    {% endfor %}
    ELSE nullif(lower({{ spelling }}), '')
  END
{%- endmacro %}

{# The block and the kind of core, as other views have them, from a name like `core3.veccore1`. #}
{% macro block_id(core_name) -%}
TRY_CAST(regexp_extract({{ core_name }}, '^core(\d+)', 1) AS INTEGER)
{%- endmacro %}

{% macro core(core_name) -%}
CASE
    WHEN {{ core_name }} LIKE '%.cubecore%' THEN 'cube'
    WHEN {{ core_name }} LIKE '%.veccore%' THEN 'vector'
    WHEN {{ core_name }} IS NOT NULL THEN 'core'
  END
{%- endmacro %}

{% macro sub_block_id(core_name) -%}
coalesce(TRY_CAST(regexp_extract({{ core_name }}, '\.[a-z]+(\d+)$', 1) AS INTEGER), 0)
{%- endmacro %}
